"""Thirty failures that users of other tools report, and the tests against them."""

import ast

import pytest

from .support import ROOT

CLASSIFIER = "components/test_classifier.py::"
INDEPENDENCE = "components/test_independence.py::"
ANNOTATIONS = "formats/test_annotations.py::"
MATCHING = "lexicon/test_matching.py::"
CHECK = "workflows/test_check.py::"
DICTIONARY = "workflows/test_dictionary.py::"
TRAIN = "workflows/test_train.py::"
INSTALLED = "project/test_installation.py::an_installed_package_trains_and_ships"

REPORTS = {
    "1. Another spans key scores 0.00": [
        TRAIN + "another_key_is_scored_on_dev",
        "formats/test_reading.py::a_docbin_offers_its_ents_or_names_its_groups",
    ],
    "2. F stays 0 with no hint why": [
        CHECK + "examples_are_counted_and_every_lost_span_is_named",
        "project/test_real_encoders.py::five_examples_a_label_on_nerel",
    ],
    "3. Spans that are never proposed are lost": [
        "supervision/test_alignment.py::"
        "the_width_is_at_least_twelve_and_grows_with_the_data",
        CLASSIFIER + "a_suggester_limits_the_candidates_and_the_ceiling",
        "workflows/test_annotate.py::evaluate_counts_unreachable_gold_as_missed",
    ],
    "4. Offsets that miss tokens are dropped": [
        "supervision/test_alignment.py::"
        "a_span_inside_a_word_is_reported_and_left_unknown",
        TRAIN + "unusable_spans_are_printed",
    ],
    "5. Only positives, or a label at a time": [
        CLASSIFIER + "positives_alone_with_a_rejection",
        CLASSIFIER + "text_marked_one_label_at_a_time",
        "test_records.py::passes_over_one_text_are_merged",
    ],
    "6. PU learning needs labels after all": [
        DICTIONARY + "names_that_are_in_no_list_are_found",
        DICTIONARY + "estimates_are_printed_and_can_be_overridden",
    ],
    "7. Long input is cut": [
        CLASSIFIER + "a_long_document_keeps_entities_on_seams_and_at_its_end"
    ],
    "8. White space or a giant token overflows a window": [
        CLASSIFIER + "white_space_makes_no_difference",
        CLASSIFIER + "odd_texts",
    ],
    "9. A tokenizer declares no length": [
        "model/test_encoder.py::windows_respect_a_limit_that_only_the_model_declares"
    ],
    "10. Enumerating spans exhausts memory": [
        INDEPENDENCE + "the_encoder_s_work_grows_with_neither_labels_nor_length",
        "project/test_real_encoders.py::a_long_document_in_bounded_memory",
    ],
    "11. Docs keep activations": [TRAIN + "each_config_learns"],
    "12. Fine-tuning forgets labels, or does harm": [
        CLASSIFIER + "a_label_is_added_without_changing_the_others",
        "workflows/test_self_training.py::a_round_that_does_harm_is_undone",
    ],
    "13. Label order and count change scores and cost": [
        INDEPENDENCE + "the_order_of_labels",
        INDEPENDENCE + "batch_size_and_document_order",
        INDEPENDENCE + "the_encoder_s_work_grows_with_neither_labels_nor_length",
    ],
    "14. No scores or thresholds": [
        CLASSIFIER + "nested_spans_and_scores",
        CLASSIFIER + "thresholds_are_set_at_load",
    ],
    "15. Flat output only": [
        CLASSIFIER + "nested_spans_and_scores",
        CLASSIFIER + "the_flat_view_yields_to_earlier_entities",
    ],
    "16. Training on split tokens fails on natural text": [
        INDEPENDENCE + "a_model_from_split_tokens_reads_natural_text"
    ],
    "17. An unknown term crashes": [
        DICTIONARY + "a_label_with_no_match_and_an_ambiguous_term",
        CHECK + "a_dictionary_s_matches",
    ],
    "18. A span group is overwritten": [
        INDEPENDENCE + "other_components_annotations_are_untouched",
        "workflows/test_self_training.py::"
        "a_student_learns_and_its_pseudo_labels_are_shown",
    ],
    "19. A million terms take minutes": [
        "components/test_matcher.py::a_million_terms_load_without_a_doc_for_each",
        MATCHING + "the_index_equals_comparing_every_word",
    ],
    "20. Matching in any case depends on the tokenizer": [
        "components/test_matcher.py::case_is_ignored_however_it_is_tokenized"
    ],
    "21. Spaces, accents or a hyphen defeat a match": [
        MATCHING + "folding_keeps_the_original_offsets",
        MATCHING + "optional_folding",
    ],
    "22. Common words poison the matches": [
        MATCHING + "a_common_word_is_not_a_name_unless_the_corpus_is_lower_case",
        MATCHING + "the_exclusion_list_is_folded_too",
        CHECK + "a_dictionary_s_matches",
    ],
    "23. Curators want the disagreements ranked": [
        "evaluation/test_review.py::new_names_and_disputed_terms",
        "workflows/test_review.py::corrected_files_are_examples",
    ],
    "24. Matches inside words, and terms with several labels": [
        MATCHING + "no_match_inside_a_word",
        DICTIONARY + "a_label_with_no_match_and_an_ambiguous_term",
    ],
    "25. Exported offsets drift": [
        "formats/test_offsets.py::quoted_spans_are_found_however_they_were_counted",
        "formats/test_offsets.py::the_cause_is_named",
    ],
    "26. brat's fragments and inverted spans": [
        ANNOTATIONS + "brat_joins_lines_and_reports_gaps",
        ANNOTATIONS + "brat_s_inverted_span_is_named",
    ],
    "27. A factory is not found": [INSTALLED],
    "28. n_process hangs": [
        CLASSIFIER + "several_processes",
        INDEPENDENCE + "spans_and_scores_survive_forked_workers",
    ],
    "29. A pin makes installs unsolvable": [
        "project/test_project.py::no_library_but_spacy_is_capped",
        INSTALLED,
    ],
    "30. --vars is taken for the project's folder": [
        "project/test_docs.py::every_override_of_the_project_follows_a_dot"
    ],
}


@pytest.mark.parametrize("report", REPORTS)
def test_a_report_s_tests_exist(report):
    for test in REPORTS[report]:
        file, name = test.split("::")
        module = ast.parse((ROOT / "tests" / file).read_bytes())
        assert f"test_{name}" in [getattr(node, "name", "") for node in module.body]
