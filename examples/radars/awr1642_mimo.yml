# A TI AWR1642 with a DCA1000, using both transmitters and all four receivers, on a rail.
# This has met only simulated samples. The numbers are those that mmWave Studio is given.
#   gr_sar form adc_data_Raw_*.bin --radar awr1642_mimo
format_version: 1
name: AWR1642 with eight pairs of antennas

capture:
  format: dca1000_2lane
  sample_rate: 5e6

pulses:
  method: count
  samples: 256
  pri: 70e-6            # Idle time and ramp end time
  burst_pulses: 2       # Chirps in a frame
  burst_period: 40e-3   # Frame periodicity

waveform:
  kind: fmcw
  start_frequency: 77e9
  slope: 60e12
  sampling_start: 6e-6  # ADC start time

antennas:               # Metres forward, left and up. The board's long side is along the rail.
  transmitters: [[0, 0, 0], [0.0076, 0, 0]]
  receivers: [[0, 0, 0], [0.0019, 0, 0], [0.0038, 0, 0], [0.0057, 0, 0]]

processing:
  window: taylor
  phase_sign: 1         # TI's beat frequency is positive on a rising ramp
  min_range: 0.4        # The antennas leak into each other

track:
  rail: {start: [-0.2, 0, 0], end: [0.2, 0, 0], speed: 0.19}

image:
  size: [600, 300]
  spacing: 0.004
  center: [0, 2, 0]
