# A TI IWR1443 with a DCA1000 on a two-axis scanner, with a file for each row.
#   gr_sar form scan*_Raw_0.bin --radar iwr1443_raster
format_version: 1
name: IWR1443 on a scanner

capture:
  format: dca1000_4lane
  sample_rate: 9.121e6
  channels: 4

pulses:
  method: count
  samples: 512
  echo_channel: 0

waveform:
  kind: fmcw
  start_frequency: 77e9
  slope: 63.343e12
  sampling_start: 6e-6

processing:
  phase_sign: 1         # TI's beat frequency is positive on a rising ramp
  range_bias: 0.068

track:
  raster:
    start: [0, 0, 0]
    step: [0.000725, 0, 0]
    row_step: [0, 0.00205, 0]
    pulses: 400
    rows: 40

image:
  size: [300, 160]
  spacing: 0.001
  center: [0.145, 0.04, 0.33]
