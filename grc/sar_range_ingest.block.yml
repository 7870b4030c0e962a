id: sar_range_ingest
label: Range Ingest
flags: [python]

parameters:
- id: geometry
  label: Geometry
  dtype: raw
  default: None
  hide: ${ 'none' if geometry else 'part' }
- id: window
  label: Window
  dtype: enum
  default: taylor
  options: [none, taylor, hann, hamming, kaiser]
  option_labels: [None, Taylor, Hann, Hamming, Kaiser]
- id: aperture_window
  label: Aperture Window
  dtype: enum
  default: none
  options: [none, taylor, hann, hamming, kaiser]
  option_labels: [None, Taylor, Hann, Hamming, Kaiser]
- id: taylor_sidelobes
  label: Taylor Sidelobes (dB down)
  dtype: real
  default: '35'
  hide: ${ 'part' if window == 'taylor' or aperture_window == 'taylor' else 'all' }
- id: kaiser_beta
  label: Kaiser Beta
  dtype: real
  default: '3'
  hide: ${ 'part' if window == 'kaiser' or aperture_window == 'kaiser' else 'all' }
- id: phase_sign
  label: Phase Sign
  dtype: enum
  default: '-1'
  options: ['-1', '1']
  option_labels: ['-1 (phase falls with range)', '+1 (phase rises with range)']
  hide: part
- id: backend
  label: Back End
  dtype: enum
  default: auto
  options: [auto, cuda, cpu, reference]
  option_labels: [Automatic, CUDA, CPU, Reference]
  hide: part

inputs:
- {label: pulses, domain: stream, dtype: complex}

outputs:
- {label: profiles, domain: stream, dtype: complex}

asserts:
- ${ 14 <= taylor_sidelobes <= 100 }
- ${ 0 <= kaiser_beta <= 30 }

templates:
  imports: from gnuradio import sar
  make: |-
    sar.range_ingest(
        ${geometry},
        window='${window}',
        aperture_window='${aperture_window}',
        taylor_sidelobes=${taylor_sidelobes},
        kaiser_beta=${kaiser_beta},
        phase_sign=${phase_sign},
        backend='${backend}')

documentation: |-
  Turns frequency samples or range profiles into tagged range profiles for the Backprojector.

  Geometry: None where the input has gr-sar's tags. For a plain stream, the ID of a Pulse Geometry block.

  Window lowers sidelobes in range. Aperture Window does so across range, and needs a source that knows its pulse count.

  Phase Sign: the wrong one gives a mirrored or blurred image.

file_format: 1
