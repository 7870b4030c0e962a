id: sar_slc_resampler
label: SLC Resampler
flags: [python]

parameters:
- id: az_offsets
  label: Azimuth Offsets (rows)
  dtype: raw
  default: '0'
- id: rg_offsets
  label: Range Offsets (columns)
  dtype: raw
  default: '0'
- id: offset_streams
  label: Offset Inputs
  dtype: bool
  default: 'False'
  hide: part
- id: look_back
  label: Look Back (rows)
  dtype: int
  default: '512'
  hide: ${ 'part' if offset_streams else 'all' }
- id: onto
  label: Onto Grid
  dtype: raw
  default: None
  hide: ${ 'part' if onto is None else 'none' }
- id: shape
  label: Shape (rows, columns)
  dtype: raw
  default: None
  hide: ${ 'all' if offset_streams else 'part' if shape is None else 'none' }
- id: kernel
  label: Kernel
  dtype: enum
  default: kaiser
  options: [kaiser, knab, isce3, linear, nearest]
  option_labels: [Kaiser, Knab, ISCE3, Linear, Nearest]
- id: taps
  label: Taps
  dtype: int
  default: '8'
  hide: ${ 'all' if kernel in ('linear', 'nearest') else 'none' }
- id: bandwidth
  label: Bandwidth (of sample rate)
  dtype: raw
  default: 1 / 1.2
  hide: ${ 'part' if kernel in ('kaiser', 'knab') else 'all' }
- id: address
  label: Beyond the Edge
  dtype: enum
  default: fill
  options: [fill, clamp, clamp_to_edge, repeat, mirror]
  option_labels: [Fill, Zeros (clamp), Clamp to edge, Repeat, Mirror]
  hide: ${ 'part' if address == 'fill' else 'none' }
- id: fill
  label: Fill Value
  dtype: raw
  default: float('nan')
  hide: part
- id: doppler
  label: Doppler (Hz)
  category: Phase
  dtype: raw
  default: '0'
  hide: ${ 'none' if doppler else 'part' }
- id: prf
  label: PRF (Hz)
  category: Phase
  dtype: real
  default: '1'
  hide: ${ 'none' if doppler else 'part' }
- id: first_time
  label: First Time (s)
  category: Phase
  dtype: real
  default: '0'
  hide: part
- id: first_range
  label: First Range (m)
  category: Phase
  dtype: real
  default: '0'
  hide: part
- id: range_spacing
  label: Range Spacing (m)
  category: Phase
  dtype: real
  default: '1'
  hide: part
- id: carriers
  label: Carriers (rad)
  category: Phase
  dtype: raw
  default: '[]'
  hide: part
- id: image_carrier
  label: Backprojection's Carrier
  category: Phase
  dtype: enum
  default: None
  options: [None, 'True', 'False']
  option_labels: [Automatic, Remove and restore, Ignore]
  hide: part
- id: flatten_to
  label: Flatten To
  category: Phase
  dtype: raw
  default: None
  hide: ${ 'part' if flatten_to is None else 'none' }
- id: wavelength
  label: Wavelength (m)
  category: Phase
  dtype: real
  default: '0'
  hide: ${ 'all' if flatten_to is None else 'none' }
- id: backend
  label: Back End
  category: Processing
  dtype: enum
  default: auto
  options: [auto, cuda, cpu, reference]
  option_labels: [Automatic, CUDA, CPU, Reference]
  hide: part
- id: device
  label: GPU Number
  category: Processing
  dtype: int
  default: '0'
  hide: ${ 'part' if backend in ('auto', 'cuda') else 'all' }
- id: strip_rows
  label: Strip (rows, 0 for automatic)
  category: Processing
  dtype: int
  default: '0'
  hide: part

inputs:
- {label: images, domain: stream, dtype: complex}
- {label: azimuth, domain: stream, dtype: float, hide: '${ not offset_streams }'}
- {label: range, domain: stream, dtype: float, hide: '${ not offset_streams }'}

outputs:
- {label: images, domain: stream, dtype: complex}

asserts:
- ${ kernel in ('linear', 'nearest') or taps in range(4, 17, 2) }
- ${ prf > 0 and range_spacing != 0 }
- ${ flatten_to is None or wavelength > 0 }
- ${ strip_rows >= 0 and look_back >= 0 }

templates:
  imports: from gnuradio import sar
  make: |-
    sar.slc_resampler(
        ${az_offsets},
        ${rg_offsets},
    % if context.get('offset_streams')():
        offset_streams=True,
        look_back=${look_back},
    % else:
        shape=${shape},
    % endif
        onto=${onto},
        kernel='${kernel}',
        taps=${taps},
        bandwidth=${bandwidth},
        address='${address}',
        fill=${fill},
        doppler=${doppler},
        prf=${prf},
        first_time=${first_time},
        first_range=${first_range},
        range_spacing=${range_spacing},
        wavelength=${wavelength},
        carriers=${carriers},
        image_carrier=${image_carrier},
        flatten_to=${flatten_to},
        strip_rows=${strip_rows},
        device=${ device if backend in ('auto', 'cuda') else 0 },
        backend='${backend}')

documentation: |-
  Resamples each complex image without harming its phase. Output pixel (i, j) reads the input at (i + azimuth offset, j + range offset).

  Offsets: a number, a sar.polynomial2d, a coarse sar.table2d, an array, or a file's name in quotes. Offset Inputs take two float images for each complex one, which are added to those. As they cannot be read ahead, Look Back input rows are kept above the rows in use.

  Onto Grid: a sar.grid, an image's file in quotes, or a sar.radar_grid. The output gets that grid, and the offsets start from it.

  Bandwidth is one share or (azimuth, range). Kaiser and Knab are matched to it.

  Phase: Doppler is a number or a sar.table2d, and Carriers a list of sar.polynomial2d, over the input's (time, range). Flatten To is the reference's sar.radar_grid. A backprojected image needs none of these: its carrier comes from its tag.

file_format: 1
