id: sar_image_sink
label: Image Sink
flags: [python]

parameters:
- id: path
  label: File
  dtype: file_save
  default: image.png
- id: black
  label: Black (percentile)
  dtype: real
  default: '5'
  hide: ${ 'part' if path.lower().endswith('.png') else 'all' }
- id: white
  label: White (percentile)
  dtype: real
  default: '99.9'
  hide: ${ 'part' if path.lower().endswith('.png') else 'all' }

inputs:
- {label: images, domain: stream, dtype: complex}

asserts:
- ${ path.lower().endswith(('.png', '.npy')) }
- ${ 0 <= black < white <= 100 }

templates:
  imports: from gnuradio import sar
  make: sar.image_sink(${path}, black=${black}, white=${white})

documentation: |-
  Saves each image as NAME.npy (complex, with a NAME.json sidecar) or NAME.png (dB, between two percentiles).

  {frame} in the name becomes the frame's number. Without it, a running image replaces the one before, and other images are numbered so that none is lost.

file_format: 1
