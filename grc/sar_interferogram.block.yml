id: sar_interferogram
label: Interferogram
flags: [python]

parameters:
- id: product
  label: Product
  dtype: enum
  default: interferogram
  options: [interferogram, coherence]
  option_labels: [Interferogram, Complex coherence]
- id: row_looks
  label: Looks (rows)
  dtype: int
  default: '1'
- id: col_looks
  label: Looks (columns)
  dtype: int
  default: '1'

inputs:
- {label: reference, domain: stream, dtype: complex}
- {label: secondary, domain: stream, dtype: complex}

outputs:
- {label: images, domain: stream, dtype: complex}

asserts:
- ${ row_looks > 0 and col_looks > 0 }
- ${ product != 'coherence' or row_looks * col_looks > 1 }

templates:
  imports: from gnuradio import sar
  make: sar.interferogram((${row_looks}, ${col_looks}), product='${product}')

documentation: |-
  Multiplies each reference image by the conjugate of its secondary, which must have the same shape and be aligned with it.

  Looks: this many rows and columns are averaged into one output pixel. Those left over at the bottom and right are not used.

  Complex coherence has the interferogram's phase, and a magnitude from 0 to 1. Complex to Arg and Complex to Mag separate the two.

  A pixel that is NaN or 0 in either image counts as 0 in both.

file_format: 1
