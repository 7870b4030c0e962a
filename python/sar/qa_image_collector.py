# SPDX-License-Identifier: GPL-3.0-or-later
"""image_collector, and the rules of the image stream."""

import numpy as np
import qa_support as qa
from gnuradio import blocks, sar

FRAMES = qa.noise(np.random.default_rng(0), 4, 3, 5)


class Collector(qa.Case):
    def test_keeps_all_or_the_latest(self):
        for keep, frames in ((0, [0, 1, 2, 3]), (2, [2, 3])):
            collector = sar.image_collector(keep=keep, reserve=100)
            qa.run(qa.image_source(FRAMES), collector, most_items=7)
            images = collector.take_images()
            self.assertEqual([image.info.frame for image in images], frames)
            np.testing.assert_array_equal([image.pixels for image in images], FRAMES[frames])
            self.assertEqual(collector.take_images(), [])

    def test_float_images_keep_their_tags_through_stock_blocks(self):
        collector = sar.image_collector(type="float")
        qa.run(qa.image_source(FRAMES), blocks.complex_to_imag(), collector, most_items=7)
        images = collector.take_images()
        self.assertEqual((images[0].type, images[0].pixels.dtype), ("float", np.float32))
        np.testing.assert_array_equal([image.pixels for image in images], FRAMES.imag)

    def test_faults_are_named(self):
        for stage, words in [
            (blocks.head(8, 20), "image 1 has 5 of its 15 pixels"),
            (blocks.skiphead(8, 1), "sar_image tag is missing at sample 0"),
            (blocks.keep_one_in_n(8, 2), "sar_image tag is misplaced"),
        ]:
            with self.subTest(words), self.assertRaisesRegex(RuntimeError, words):
                qa.images_from(qa.image_source(FRAMES), stage)


if __name__ == "__main__":
    qa.main()
