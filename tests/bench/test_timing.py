"""The benchmark's instruments measure what they say."""

import time

import torch
from helpers import network

from mile_nb.bench.timing import flops_of, flops_per_problem, seconds_for, typical_batches, watch_memory
from mile_nb.course.examples import BAKER, course_vocabulary
from mile_nb.data.batches import prepare
from mile_nb.decoders.heads import RoutedLinear, attend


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


def test_grouped_products_and_attention_are_counted():
    layer = RoutedLinear(heads=3, input_size=8, output_size=4)
    inputs = torch.randn(5, 8, requires_grad=True)
    head = torch.tensor([2, 0, 1, 1, 0])
    assert flops_of(lambda: layer.sort_then_apply(inputs, head).square().sum().backward()) == 3 * 2 * 5 * 8 * 4
    memory = torch.randn(1, 7, 8)
    assert flops_of(lambda: attend(inputs[None], memory, torch.ones(1, 7).bool()).sum().backward()) == 3 * 4 * 5 * 7 * 8
