# A PulsON 440 impulse radar on a rail, tracked by motion capture.
#   gr_sar form SCANS --radar pulson440_rail.yml --track TRACK.csv --pulse-times TIMES.csv
format_version: 1
name: PulsON 440 on a rail

capture:
  format: ri32_le

pulses:
  method: count
  samples: 960

waveform:
  kind: impulse
  carrier: 4.3e9
  bandwidth: 2.0e9
  first_range: 1.99991549
  bin_spacing: 0.00914894

processing:
  range_bias: 0.38      # Cables make ranges read this much long

track:
  align_start: true     # The two clocks are unrelated:
  clock_offset: 9.275   # the first pulse was this long after the first fix
  min_speed: 0.2        # Pulses from a parked radar would swamp the rest

image:
  size: [400, 400]
  spacing: 0.025
  center: [2.0, -1.5, 0.038]
