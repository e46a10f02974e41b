"""Look for what would make a problem's scores a lie. The cost grows in line with the corpus."""

from tbench.audit import copies, giveaways
from tbench.audit.corpus import Corpus, Finding
from tbench.audit.giveaways import edges
from tbench.audit.markers import markers
from tbench.model import Problem


def find_leaks(problem: Problem) -> list[Finding]:
    corpus = Corpus(problem)
    if not corpus.works:
        return []
    shingles = copies.Shingles(corpus)
    # In a sentence about a subject, the subject's name is the evidence, and no leak.
    names_are_subjects = problem.info.kind == "subject" and corpus.is_of_sentences
    telling = [
        *copies.repeated_passages(corpus, shingles),
        *giveaways.publishers_boilerplate(corpus),
        *([] if names_are_subjects else giveaways.class_names(corpus)),
        *markers(corpus),
    ]
    # A footer or a signature that has been reported is also an ending, of the same works.
    reported = {frozenset(finding.works) for finding in telling}
    return [
        *copies.duplicates(corpus, shingles),
        *telling,
        *(finding for finding in edges(corpus) if frozenset(finding.works) not in reported),
        *giveaways.lone_works(corpus),
    ]
