# A network analyser with two horns on a rail, and a Touchstone file for each position.
# This has met only simulated sweeps. The files give the frequencies.
#   gr_sar form pos*.s2p --radar vna_rail
format_version: 1
name: Network analyser on a rail

capture:
  s_parameters: [S21]

waveform:
  kind: stepped

antennas:               # Metres forward, left and up
  transmitters: [[-0.1, 0, 0]]
  receivers: [[0.1, 0, 0]]

processing:
  window: taylor
  aperture_window: taylor
  range_bias: 0         # Half the electrical length of both cables, unless it is calibrated out

track:
  rail: {start: [-0.75, 0, 0], end: [0.75, 0, 0], pulses: 101}

image:
  size: [600, 300]
  spacing: 0.004
  center: [0, 2, 0]
