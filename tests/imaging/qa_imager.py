# SPDX-License-Identifier: GPL-3.0-or-later
"""The imager, as a block and as an engine, against the reference chain of separate blocks."""

import numpy as np
import qa_support as qa
from gnuradio import blocks, sar
from qa_support import C

GRID = sar.grid.north_up((21, 33), 0.5)
TARGET, TARGET_PIXEL = (2.0, -1.5, 0.0), (13, 20)
CHIRP = {"carrier": 5.8e9, "bandwidth": 40e6, "duration": 4e-6}


def track(pulses):
    return sar.straight_track((-160, -8, 120), (-160, 8, 120), pulses)


def spectra(pulses=300, samples=96, positions=None, target=TARGET):
    """A unit target's frequency samples, and their geometry."""
    positions = track(pulses) if positions is None else positions
    ranges = np.linalg.norm(positions, axis=1)
    geometry = sar.describe_pulses(
        positions, domain="frequency", samples=samples, first=9e9, step=2e6, ref_range=ranges
    )
    past = np.linalg.norm(positions - target, axis=1) - ranges
    rows = np.exp(-4j * np.pi / C * np.outer(past, 9e9 + 2e6 * np.arange(samples)))
    return rows.astype(np.complex64), geometry


def noise_in(domain, pulses=300, samples=400):
    axes = {
        "raw": {"first": 0, "step": 2e-8, "carrier": 0},
        "frequency": {"first": 9e9, "step": 2e6, "ref_range": 200},
        "range": {"first": 150, "step": 0.25, "carrier": 5e9, "bandwidth": 3e8},
    }
    geometry = sar.describe_pulses(track(pulses), domain=domain, samples=samples, **axes[domain])
    return qa.noise(np.random.default_rng(pulses), pulses, samples), geometry


def part(geometry, which):
    return sar.geometry(geometry.collection, geometry.pulses[which])


def by_reference(rows, geometry, framing=None, **ranging):
    return qa.images_from(
        sar.pulse_source(rows, geometry),
        sar.range_ingest(backend="reference", **ranging),
        sar.backprojector(GRID, backend="reference", **(framing or {})),
    )


class ImagerCase(qa.BackendCase):
    backends = ("cpu", "cuda")

    def block(self, grid=GRID, **options):
        return sar.imager(grid, backend=self.backend, **options)

    def engine(self, grid=GRID, **options):
        return sar.imager_engine(grid, backend=self.backend, **options)


class Block(ImagerCase):
    def test_a_unit_target_reads_1(self):
        (image,) = qa.images_from(sar.pulse_source(*spectra()), self.block())
        self.assertAlmostEqual(image.pixels[TARGET_PIXEL], 1, delta=0.01)
        info = image.info
        self.assertEqual(
            (info.pulses, info.complete, info.backend, info.method),
            (300, True, self.backend, "direct"),
        )

    def test_every_domain_and_waveform(self):
        for domain, ranging in (
            ("range", {}),
            ("frequency", {"window": "taylor", "aperture_window": "hann"}),
            ("frequency", {"presum": 7}),
            ("raw", {"waveform": sar.waveform("pulsed", **CHIRP), "window": "hamming"}),
            ("raw", {"waveform": sar.waveform("fmcw", start_frequency=6e9, slope=5e12)}),
        ):
            with self.subTest(domain=domain, keywords=list(ranging)):
                pulses = noise_in(domain)
                (expected,) = by_reference(*pulses, **ranging)
                (streamed,) = qa.images_from(sar.pulse_source(*pulses), self.block(**ranging))
                (stored,) = self.engine(**ranging).add(sar.pulse_store(*pulses))
                for image in streamed, stored:
                    self.assertSer(image.pixels, expected.pixels, 80)
                    self.assertEqual(image.info.pulses, expected.info.pulses)

    def test_running_and_sliding_frames(self):
        pulses = noise_in("frequency", samples=64)
        for ours, theirs in (
            ({"mode": "running", "every": 70},) * 2,
            (
                {"mode": "sliding", "every": 50, "window_pulses": 100},
                {"mode": "sliding", "every": 50, "window": 100},
            ),
        ):
            expected = by_reference(*pulses, theirs)
            streamed = qa.images_from(sar.pulse_source(*pulses), self.block(**ours))
            for images in streamed, self.engine(**ours).add(sar.pulse_store(*pulses)):
                self.assertGreater(len(images), 4)
                for image, truth in zip(images, expected, strict=True):
                    self.assertSer(image.pixels, truth.pixels, 80)
                    self.assertEqual(image.info.pulses, truth.info.pulses)

    def test_chunking_changes_nothing(self):
        pulses = noise_in("frequency", samples=64)
        (whole,) = qa.images_from(sar.pulse_source(*pulses), self.block())
        for max_items in (5, 64, 199):
            (cut,) = qa.images_from(sar.pulse_source(*pulses), self.block(), max_items=max_items)
            self.assertSer(cut.pixels, whole.pixels, 110)

    def test_a_stream_with_no_tags(self):
        rows, geometry = spectra()
        (image,) = qa.images_from(
            blocks.vector_source_c(rows.ravel()), self.block(geometry=geometry)
        )
        self.assertAlmostEqual(image.pixels[TARGET_PIXEL], 1, delta=0.01)

    def test_a_bad_sample_is_named_and_the_pulses_before_it_are_kept(self):
        rows, geometry = noise_in("frequency", samples=64)
        (expected,) = by_reference(rows[:217], part(geometry, slice(217)))
        rows[217, 5] = np.inf
        block = self.block()
        block.set_checkpoint(self.folder / "so_far.npy")
        with self.assertRaisesRegex(RuntimeError, "pulse 217: sample 5 is"):
            qa.images_from(sar.pulse_source(rows, geometry), block)
        kept = sar.load_image(self.folder / "so_far.npy")
        self.assertEqual((kept.info.pulses, kept.info.complete), (217, False))
        self.assertSer(kept.pixels, expected.pixels, 80)

    def test_bad_options_are_refused_at_once(self):
        for options, words in (
            ({"method": "quick"}, "quick"),
            ({"window": 512}, "window_pulses"),
            ({"presum": 0}, "presum"),
            ({"device": -1}, "device"),
            ({"colour": 1}, "colour"),
        ):
            with self.subTest(words), self.assertRaisesRegex((TypeError, ValueError), words):
                self.block(**options)

    def test_raw_pulses_need_a_waveform(self):
        with self.assertRaisesRegex(RuntimeError, "waveform"):
            qa.images_from(sar.pulse_source(*noise_in("raw")), self.block())


class Engine(ImagerCase):
    def test_batches_of_any_size_make_one_aperture(self):
        rows, geometry = noise_in("frequency", samples=64)
        engine = self.engine()
        for which in np.s_[:1], np.s_[1:270], np.s_[270:]:
            samples = rows[which].copy()
            self.assertEqual(engine.add(sar.pulse_batch(samples, part(geometry, which))), [])
            samples[:] = np.nan  # The caller's memory is its own again.
        (image,) = engine.finish()
        self.assertSer(image.pixels, by_reference(rows, geometry)[0].pixels, 80)
        self.assertEqual(engine.pulses(), 300)

    def test_more_pulses_than_a_batch_holds(self):
        rows, geometry = spectra(2100, 4096)
        (image,) = self.engine().add(sar.pulse_store(rows, geometry))
        self.assertAlmostEqual(image.pixels[TARGET_PIXEL], 1, delta=0.01)
        self.assertEqual((image.info.pulses, image.info.complete), (2100, True))

    def test_samples_are_widened_as_they_are_stored(self):
        _, geometry = noise_in("frequency", 40, 67)
        parts = np.random.default_rng(0).integers(-100, 100, (40, 67, 2))
        (expected,) = by_reference(0.5 * (parts @ (1, 1j)), geometry)
        for kind in ("i1", "u1", "<i2", ">i2", ">u2", "<i4", ">i4", "<u4", ">f4", "<f8", ">f8"):
            with self.subTest(kind):
                zero = 2 ** (8 * np.dtype(kind).itemsize - 1) if "u" in kind else 0
                store = sar.pulse_store((parts + zero).astype(kind), geometry, scale=0.5)
                self.assertSer(self.engine().add(store)[0].pixels, expected.pixels, 80)

    def test_one_store_gives_the_same_image_again(self):
        store, engine = sar.pulse_store(*spectra()), self.engine()
        (first,), (second,) = engine.add(store), engine.add(store)
        np.testing.assert_array_equal(first.pixels, second.pixels)
        self.assertEqual((second.info.pulses, second.info.complete), (300, True))

    def test_snapshot_and_reset(self):
        rows, geometry = noise_in("range")
        engine = self.engine()
        for which in np.s_[:100], np.s_[100:130]:
            engine.add(sar.pulse_batch(rows[which], part(geometry, which)))
            seen = engine.snapshot()
            (expected,) = by_reference(rows[which], part(geometry, which))
            self.assertSer(seen.pixels, expected.pixels, 80)
            self.assertFalse(seen.info.complete)
            engine.reset()

    def test_pulses_that_do_not_belong_together(self):
        rows, geometry = spectra(10)
        engine = self.engine()
        engine.add(sar.pulse_batch(rows[:5], part(geometry, slice(5)), polarization="VV"))
        with self.assertRaisesRegex(ValueError, "'VH', and the image 'VV'"):
            engine.add(sar.pulse_batch(rows[5:], part(geometry, slice(5, 10)), polarization="VH"))
        with self.assertRaisesRegex(ValueError, "shape of aperture"):
            engine.add(sar.pulse_batch(*spectra(10, 50)))

    def test_a_gpu_that_is_not_there(self):
        with self.assertRaisesRegex((ValueError, RuntimeError), "(?i)device 99|CUDA"):
            sar.imager_engine(GRID, backend="cuda", device=99)


class Choice(ImagerCase):
    """The method "auto", on a job that is worth factorizing."""

    def setUp(self):
        super().setUp()
        side, pulses = (5120, 2048) if self.backend == "cuda" else (512, 512)
        self.grid = sar.grid.north_up((side, side), 0.7)
        half = 3000 * pulses / 8192
        positions = sar.straight_track((-5e5, -half, 5e5), (-5e5, half, 5e5), pulses)
        samples = side * 3 // 2
        geometry = sar.describe_pulses(
            positions,
            domain="frequency",
            samples=samples,
            first=9.5e9,
            step=2e8 / samples,
            ref_range=np.linalg.norm(positions, axis=1),
        )
        parts = np.random.default_rng(0).standard_normal((pulses, 2 * samples), np.float32)
        self.pulses = parts.view(np.complex64), geometry
        self.store = sar.pulse_store(*self.pulses)

    def form(self, grid=None, **options):
        return self.engine(grid or self.grid, **options).add(self.store)[0]

    def test_it_factorizes_and_is_no_less_accurate(self):
        some = np.s_[::7, ::7]
        for window in "none", "taylor":
            exact = self.form(interpolation="cubic", oversampling=16, window=window).pixels[some]
            direct = qa.ser(self.form(method="direct", window=window).pixels[some], exact)
            (streamed,) = qa.images_from(
                sar.pulse_source(*self.pulses), self.block(self.grid, window=window)
            )
            for image in self.form(window=window), streamed:
                print(f"{qa.ser(image.pixels[some], exact):.1f} dB, and direct {direct:.1f}")
                self.assertEqual(image.info.method, "factorized")
                self.assertSer(image.pixels[some], exact, direct)

    def test_a_gpu_forms_frames_directly_where_each_is_little_work(self):
        running = {"mode": "running", "every": len(self.pulses[0])}
        quarter = sar.grid.north_up(tuple(side // 2 for side in self.grid.shape), 0.7)
        self.assertEqual(self.form(**running).info.method, "factorized")
        self.assertEqual(self.form(quarter).info.method, "factorized")
        self.assertEqual(
            self.form(quarter, **running).info.method,
            "direct" if self.backend == "cuda" else "factorized",
        )

    def test_it_is_direct_where_an_option_asks_or_nothing_is_gained(self):
        for options in (
            {"interpolation": "cubic"},
            {"oversampling": 4},
            {"precision": "mixed"},
            {"grid": sar.grid.north_up((16, 16), 0.7)},
        ):
            with self.subTest(list(options)):
                image = self.form(**options)
                self.assertEqual(image.info.method, "direct")
                direct = self.form(**options, method="direct")
                self.assertTrue(np.array_equal(image.pixels, direct.pixels))


if __name__ == "__main__":
    qa.main()
