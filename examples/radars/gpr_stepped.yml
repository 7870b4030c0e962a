# A stepped-frequency ground-penetrating radar, saved from MATLAB as one array.
# The image is a section through the ground: x is along the line, and y is up.
#   gr_sar form gpr_data.mat --radar gpr_stepped
format_version: 1
name: Stepped-frequency GPR

capture:
  variable: F
  axes: [sample, pulse]

pulses:
  samples: 128

waveform:
  kind: stepped
  start_frequency: 0.976e9
  stop_frequency: 2.0e9

processing:
  permittivity: 6

track:
  rail: {start: [0, 0, 0], end: [4.2387, 0, 0], pulses: 200}

image:
  size: [850, 100]
  spacing: 0.005
  center: [2.12, -0.255, 0]
