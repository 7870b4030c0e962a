# A PulsON 440 on a rail, saved as the packets that it sends, and tracked by OptiTrack.
#   gr_sar form July23_04.out --radar pulson440_packets --track mocap.csv
format_version: 1
name: PulsON 440, as packets

capture:
  format: ri32_be
  header_bytes: 32      # The radar's settings
  packets:
    bytes: 1452
    header_bytes: 52
    per_pulse: 4
    count: {offset: 42, type: u16_be}
    index: {offset: 48, type: u16_be}
    time: {offset: 8, type: u32_be}
    time_unit: ms

pulses:
  method: count
  samples: 1152

waveform:
  kind: impulse
  carrier: 4.3e9
  bandwidth: 2.0e9
  first_range: 0.999808
  bin_spacing: 0.00914894

processing:
  range_bias: 0.3       # Cables make ranges read this much long

track:
  file:
    columns: {time: 2, x: 7, y: 8, z: 9}
    up: y
  align_start: true     # The two clocks are unrelated:
  clock_offset: 7.42    # the first pulse was this long after the first fix
  min_speed: 0.2        # Pulses from a parked radar would swamp the rest

image:
  size: [400, 400]
  spacing: 0.01
  center: [0, 4.4, 0.067]
