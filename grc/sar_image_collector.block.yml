id: sar_image_collector
label: Image Collector
flags: [python]

parameters:
- id: keep
  label: Images to Keep
  dtype: int
  default: '1'

inputs:
- {label: images, domain: stream, dtype: complex}

asserts:
- ${ keep >= 0 }

templates:
  imports: from gnuradio import sar
  make: sar.image_collector(keep=${keep})

documentation: |-
  Keeps the latest images in memory (0 keeps all), for Python code to fetch with take_images().

file_format: 1
