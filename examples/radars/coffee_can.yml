# A coffee-can FMCW radar, moved along a rail in 5 cm steps and recorded as a stereo WAV file.
# The sync channel is muted between stops. Measure your own oscillator's band.
#   gr_sar form rail.wav --radar coffee_can.yml
format_version: 1
name: Coffee-can radar on a rail

capture:
  sample_rate: 44100

pulses:
  method: sync
  samples: 882          # A 20 ms ramp
  edge: rising          # If nothing focuses, the sound card inverts: use falling
  average_stops: true

waveform:
  kind: fmcw
  start_frequency: 2.26e9
  slope: 16.5e9         # 330 MHz in 20 ms
  real: true

processing:
  window: hann
  min_range: 2
  max_range: 60

track:
  rail: {start: [-1.2, 0, 0], end: [1.2, 0, 0], pulses: 49}

image:
  size: [400, 400]
  spacing: 0.1
  center: [0, 22, 0]
