# A USRP that sends a chirp every millisecond from a platform on a straight, level run.
# This has met only simulated samples. For a flight, give --track and drop the rail.
#   gr_sar form flight.sigmf-meta --radar usrp_pulsed.yml
format_version: 1
name: USRP pulsed radar

capture:
  format: cf32_le
  sample_rate: 25e6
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

track:
  rail: {start: [-4, 0, 100], end: [4, 0, 100], speed: 10}

image:
  size: [400, 400]
  spacing: 1
  center: [0, 400, 0]
