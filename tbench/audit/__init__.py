"""Look for leakage: whatever lets a classifier score well on a problem without learning what the problem is about.

The time and the memory that the checks take grow in proportion to the corpus.
"""

from collections import Counter
from collections.abc import Iterator

from tbench.audit import copies, domains, markers, phrases
from tbench.audit.corpus import Corpus, Finding
from tbench.model import Problem


def find_leaks(problem: Problem) -> list[Finding]:
    """Run every check on a problem's works, and return what they find, with the duplicates first."""
    corpus = Corpus(problem)
    if not corpus.works:
        return []
    shingles = copies.SharedShingles(corpus)
    # In a sentence about a subject, the subject's name is the evidence, and no leak.
    names_are_subjects = problem.info.kind == "subject" and corpus.is_of_sentences
    artefacts = [
        *copies.repeated_passages(corpus, shingles),
        *phrases.publishers_boilerplate(corpus),
        *([] if names_are_subjects else phrases.class_names(corpus)),
        *markers.unbalanced_markers(corpus),
    ]
    # A footer or a signature that has been reported is also an ending, of the same works.
    reported = {frozenset(finding.works) for finding in artefacts}
    return [
        *copies.duplicates(corpus),
        *copies.near_duplicates(corpus, shingles),
        *artefacts,
        *(finding for finding in phrases.openings_and_endings(corpus) if frozenset(finding.works) not in reported),
        *_single_work_classes(corpus),
        *domains.confounded_classes(corpus),
    ]


def _single_work_classes(corpus: Corpus) -> Iterator[Finding]:
    training = [work for work in corpus.works if not corpus.is_split or work.split == "train"]
    sizes = Counter(work.label for work in training)
    for work in training:
        if sizes[work.label] == 1:
            message = (
                f"The class {work.label} rests on one training work, {work.name}, so its subject passes for style."
            )
            yield Finding("single-work", [work.name], message)
