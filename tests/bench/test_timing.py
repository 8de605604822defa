"""The benchmark's instruments measure what they say."""

import time

from helpers import network

from mile_nb.bench.timing import flops_per_problem, seconds_for, typical_batches, watch_memory
from mile_nb.course.examples import BAKER, course_vocabulary
from mile_nb.data.batches import prepare


def test_the_stopwatch_covers_the_work():
    assert seconds_for(lambda: time.sleep(0.05)) > 0.04


def test_the_memory_gauge_sees_a_peak_that_has_passed():
    with watch_memory() as readings:
        block = b"x" * 200_000_000
        count = len(readings)
        while len(readings) < count + 2:
            time.sleep(0.01)
        del block
    assert max(readings) > readings[0] + 100


def test_typical_batches_run_from_short_texts_to_long_ones(few):
    examples = [prepare(problem, course_vocabulary()) for problem in few.train]
    lengths = []
    for group in typical_batches(examples, count=3, size=6):
        lengths.append(sum(len(example.ids) for example in group) / len(group))
    overall = sum(len(example.ids) for example in examples) / len(examples)
    assert len(lengths) == 3
    assert lengths == sorted(lengths)
    assert lengths[0] < overall < lengths[-1]


def test_operations_are_counted_per_problem_and_grow_with_the_network():
    batch = [prepare(BAKER, course_vocabulary())] * 2
    small = flops_per_problem(network(), [batch])
    assert flops_per_problem(network(), [batch, batch]) == small
    assert flops_per_problem(network(encoder_size=48), [batch]) > 2 * small
