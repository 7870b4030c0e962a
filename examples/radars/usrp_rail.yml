# The radar of usrp_radar.grc: a USRP on a roof, which takes 8 s to run along a rail.
# This has met only simulated samples. Give your own rail's ends and speed.
#   gr_sar form run.sigmf-meta --radar usrp_rail.yml
format_version: 1
name: USRP on a rail

capture:
  format: cf32_le
  sample_rate: 25e6     # One that the radio gives exactly, with whole samples in a pri
  frequency: 5.8e9

pulses:
  method: pri
  pri: 1e-3
  samples: 512

waveform:
  kind: pulsed
  bandwidth: 20e6
  duration: 4e-6

processing:
  window: taylor
  loopback_delay: 0     # Measure this with a cable from transmitter to receiver
  min_range: 100
  max_range: 900
  presum: 4             # The antenna moves 4 mm meanwhile

track:
  rail: {start: [-4, 0, 20], end: [4, 0, 20], speed: 1}

image:
  size: [400, 400]
  spacing: 1
  center: [0, 400, 0]
