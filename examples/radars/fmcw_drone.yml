# The 5.8 GHz FMCW radar that live_radar.grc simulates and records, on a straight, level flight.
#   gr_sar form flight.sigmf-meta --radar fmcw_drone.yml
format_version: 1
name: FMCW radar on a drone

capture:
  sample_rate: 64e3

pulses:
  method: pri
  pri: 4e-3
  samples: 256

waveform:
  kind: fmcw
  start_frequency: 5.65e9
  slope: 75e9           # 300 MHz in 4 ms

processing:
  window: taylor

track:
  rail: {start: [-4, -60, 30], end: [4, -60, 30], pulses: 1500}

image:
  size: [320, 320]
  spacing: 0.125
  center: [0, 0, 0]
