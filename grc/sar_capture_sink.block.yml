id: sar_capture_sink
label: Capture Sink
flags: [python]

parameters:
- id: path
  label: File
  dtype: file_save
  default: capture.sigmf-meta
- id: channels
  label: Channels
  dtype: int
  default: '1'
- id: format
  label: Format
  dtype: string
  default: cf32_le
  options: [cf32_le, ci16_le, ci8, rf32_le, ri16_le]
- id: sample_rate
  label: Sample Rate (Hz)
  dtype: real
  default: '0'
  hide: ${ 'none' if sample_rate else 'part' }
- id: frequency
  label: Centre Frequency (Hz)
  dtype: real
  default: '0'
  hide: ${ 'none' if frequency else 'part' }

inputs:
- {label: samples, domain: stream, dtype: complex}

asserts:
- ${ len(path) > 0 }
- ${ channels >= 1 }
- ${ sample_rate >= 0 }
- ${ not path.lower().endswith(('.wav', '.sigmf')) }

templates:
  imports: from gnuradio import sar
  make: |-
    sar.capture_sink(
        ${path},
        channels=${channels},
        sample_rate=(${sample_rate}) or None,
        frequency=(${frequency}) or None,
        format=${format})

documentation: |-
  Records a radio's samples and times as SigMF, so that Capture Source replays the run, overflows included. The recording is saved when the flowgraph ends or is stopped, as by Ctrl-C. After a crash or a full disk, look for NAME.partial.sigmf-meta.

  Channels: how many arrive interleaved, a0 b0 a1 b1.
  Format: any SigMF datatype. cf32_le is exact; integers hold values from -1 to 1.
  Sample Rate, Centre Frequency: for radios that send no rx_rate or rx_freq tags. The rate is that of one channel.

file_format: 1
