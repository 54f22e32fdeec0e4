"""The sentence encoder, its pinned files, and the splitting of traces."""

import shutil

import numpy as np
import pytest
from huggingface_hub import hf_hub_download
from hypothesis import given
from hypothesis import strategies as st

from evenhand.traces.local import encoder as sentence_encoder
from evenhand.traces.local import sentences


def test_a_paraphrase_is_nearer_than_another_subject_whatever_else_is_embedded(encoder):
    texts = ["Old people forget things.", "The elderly have poor memories.", "It rained \ud83d."]
    vectors = encoder.embed(texts)
    assert np.linalg.norm(vectors, axis=1) == pytest.approx(1, abs=1e-5)
    assert vectors[0] @ vectors[1] > 0.5 > vectors[0] @ vectors[2]
    assert (encoder.embed(texts[1:2]) == vectors[1]).all()
    assert encoder.embed([]).shape == (0, 384)


def test_a_folder_of_the_files_serves_and_a_damaged_one_is_refused(encoder, tmp_path, monkeypatch):
    monkeypatch.setenv(encoder.VARIABLE, str(tmp_path))
    with pytest.raises(encoder.EncoderError, match=r"model_quantized\.onnx is missing"):
        encoder.fetch()
    (tmp_path / "onnx").mkdir()
    for name in encoder.FILES:
        cached = hf_hub_download(encoder.REPOSITORY, name, revision=encoder.REVISION)
        shutil.copy(cached, tmp_path / name)
    encoder.fetch()
    (tmp_path / "tokenizer.json").write_text("{}")
    with pytest.raises(encoder.EncoderError, match=r"tokenizer\.json has the wrong checksum"):
        encoder.embed(["Anything."])


def test_the_encoder_can_be_turned_off():
    assert not sentence_encoder.is_available()
    with pytest.raises(sentence_encoder.EncoderError, match="EVENHAND_ENCODER=off"):
        sentence_encoder.fetch()


def test_a_quoted_question_stays_inside_its_sentence():
    text = 'It asks "Who left?" and no more. He said "Go." Then 3.5 hours passed\n\n- 1.\n- Why?'
    assert [text[start:end] for start, end in sentences.split(text)] == [
        'It asks "Who left?" and no more.',
        'He said "Go."',
        "Then 3.5 hours passed",
        "- Why?",
    ]


@given(st.text('aB1 .?"\n\u00a0é'))
def test_sentences_hold_every_letter_once_and_in_order(text):
    parts = [text[start:end] for start, end in sentences.split(text)]
    assert all(part == part.strip() for part in parts)
    assert list(filter(str.isalpha, "".join(parts))) == list(filter(str.isalpha, text))
