id: sar_simulator_source
label: Pulse Simulator
flags: [python]

parameters:
- id: geometry
  label: Geometry
  dtype: raw
  default: >-
    sar.describe_pulses(sar.circular_track(4000, 3000, -92, -88, 256), domain='frequency',
    samples=256, first=9.3e9, step=2e6, ref_range=5000)
- id: targets
  label: Targets (m)
  dtype: raw
  default: '[(0, 0, 0), (10, 5, 0), (-15, 12, 0)]'
- id: clutter_count
  label: Clutter Scatterers
  dtype: int
  default: '0'
- id: clutter_size
  label: Clutter Square (m)
  dtype: real
  default: '100'
  hide: ${ 'part' if clutter_count else 'all' }
- id: clutter_amplitude
  label: Clutter Amplitude (rms)
  dtype: real
  default: '0.1'
  hide: ${ 'part' if clutter_count else 'all' }
- id: noise
  label: Noise (rms)
  dtype: real
  default: '0'
  hide: part
- id: beamwidth
  label: Beamwidth (degrees)
  dtype: real
  default: '360'
  hide: part
- id: seed
  label: Seed
  dtype: int
  default: '0'
  hide: part
- id: laps
  label: Laps
  dtype: int
  default: '1'
  hide: ${ 'part' if laps == 1 else 'none' }

outputs:
- {label: pulses, domain: stream, dtype: complex}

asserts:
- ${ clutter_count >= 0 and noise >= 0 and seed >= 0 and laps >= 0 }
- ${ 0 < beamwidth <= 360 }
- ${ clutter_size >= 0 and clutter_amplitude >= 0 }

templates:
  imports: from gnuradio import sar
  make: |-
    sar.simulator_source(
        ${geometry},
        ${targets},
        clutter_count=${clutter_count},
        clutter_size=${clutter_size},
        clutter_amplitude=${clutter_amplitude},
        noise=${noise},
        beamwidth=${beamwidth},
        seed=${seed},
        laps=${laps})

documentation: |-
  Simulates the echoes of point targets, clutter and noise. Connect it to Range Ingest.

  Geometry: the ID of a Pulse Geometry block.

  Targets: a list of (x, y, z), or of (x, y, z, amplitude).

  Laps: how many times to fly the track, as one aperture. 0 is for ever.

file_format: 1
