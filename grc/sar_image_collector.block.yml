id: sar_image_collector
label: Image Collector
flags: [python]

parameters:
- id: type
  label: Input Type
  dtype: enum
  default: complex
  options: [complex, float]
  option_labels: [Complex, Float]
  hide: part
- id: keep
  label: Images to Keep
  dtype: int
  default: '0'

inputs:
- {label: images, domain: stream, dtype: '${ type }'}

asserts:
- ${ keep >= 0 }

templates:
  imports: from gnuradio import sar
  make: sar.image_collector(keep=${keep}, type='${type}')

documentation: |-
  Keeps the latest images in memory (0 keeps all), for Python code to fetch with take_images().

file_format: 1
