# A TI AWR1642 with a DCA1000 capture card, looking outward from a turning arm.
#   gr_sar form adc_data.bin --radar awr1642_arc.yml
format_version: 1
name: AWR1642 on an arm

capture:
  format: dca1000
  sample_rate: 2.652e6

pulses:
  method: count
  samples: 256

waveform:
  kind: fmcw
  start_frequency: 77e9
  slope: 39.058e12
  sampling_start: 3.94e-6

processing:
  window: taylor
  phase_sign: 1         # TI's beat frequency is positive on a rising ramp
  min_range: 0.4        # The antennas leak into each other
  max_range: 6

track:
  arc: {radius: 0.2, start: 0, end: 180, pulses: 401}

image:
  size: [1400, 700]
  spacing: 0.005
  center: [0, 1.5, 0]
  beamwidth: 90
