import pytest

import tbench
from support.results import store_field
from support.writing import save

CLEAN = "problem,Naïve,B\np,0.5,0.25\nq,0.755,1\nr,0.1,\n"
CELLS = [("Naïve", "p", 0.5), ("Naïve", "q", 0.755), ("Naïve", "r", 0.1), ("B", "p", 0.25), ("B", "q", 1)]
LONG = "".join(f"{classifier},{problem},{score}\n" for classifier, problem, score in CELLS)


def read(contents):
    return tbench.report(scores=save("a.csv", contents)).to_dict()


@pytest.mark.parametrize(
    "contents",
    [
        "problem;Naïve;B\r\np;0,5;0,25\r\nq;0,755;1\r\nr;0,1;\r\n".encode("cp1252"),
        CLEAN.encode("utf-8-sig"),
        CLEAN.replace(",", "\t").encode("utf-16"),
        "problem,Naïve,B\np,50%,25 %\nq,75.5%,100%\nr,10%,\n",
        'problem,Naïve,B\np,"0,5","0,25"\nq,"0,755",1\nr,"0,1"\n',
        "Table 3: accuracy,,\n,,\n" + CLEAN.replace("\nq", "\n,,\n\nq") + "Mean,0.45,0.6\n",
        CLEAN.removeprefix("problem"),
        *(CLEAN.replace("0.1,", f"0.1,{missing}") for missing in ("NaN", "n/a", "–", "failed")),
        ",dataset,Naïve,B\n0,p,0.5,0.25\n1,q,0.755,1\n2,r,0.1,\n",
        "Naïve,B,dataset\n0.5,0.25,p\n0.755,1,q\n0.1,,r\n",
        "classifier_name,dataset_name,accuracy\n" + LONG,
        "Model;Text;F1\n" + LONG.replace(",", ";").replace(".", ",") + "B;r;NaN\n",
        ",clf,task,seconds,score\n" + "".join(f"{n},{a},{b},9,{c}\n" for n, (a, b, c) in enumerate(CELLS)),
        "Model,p,q,r,Average\nNaïve,0.5,0.755,0.1,0.45\nB,0.25,1,,0.6\n",
        "dataset,seed,Naïve,B\np,0,0.25,0\np,1,0.75,0.5\nq,0,0.755,1\nr,0,0.1,\n",
        "model,dataset,f1\n" + LONG.replace("ï", "i\u0308", 1),
        CLEAN.removeprefix("problem,"),
        "| problem | Naïve | B |\n|:--|--:|--:|\n| p | 0.5 | 0.25 |\n| q | 0.755 | 1 |\n| r | 0.1 | |\n",
    ],
    ids=[
        "semicolons",
        "BOM",
        "tabs",
        "percent",
        "quoted commas",
        "title and total",
        "no corner",
        *"nNdf",
        "index",
        "names last",
        "long",
        "long with semicolons",
        "long with more columns",
        "a row a classifier",
        "a row a seed",
        "two Unicode forms",
        "R's short header",
        "Markdown",
    ],
)
def test_scores_as_spreadsheets_save_them(contents):
    expected = tbench.report(scores=save("clean.csv", CLEAN)).to_dict()
    assert expected["problems"][1]["scores"] == {"Naïve": 0.755, "B": 1}
    assert tbench.report(scores=save("saved.csv", contents)).to_dict() == expected


@pytest.mark.parametrize(
    ("contents", "cause"),
    [
        (CLEAN.replace("0.755", "good"), "row 'q', column 'Naïve': 'good' is not a number"),
        (CLEAN.replace("0.755", "inf"), "'inf' is not a number"),
        ("x,y,accuracy\n" + LONG, "Call one 'problem' and the other 'classifier'"),
        ("model,dataset,accuracy\n" + LONG + "B,p,0.3", "line 7: a second score for 'B' on 'p'"),
        ("model,dataset,accuracy,f1\na,p,1,1\nb,p,1,1", "has accuracy, f1. Call the one to compare 'score'"),
        ("model,dataset,seed,accuracy\na,p,1,1\nb,p,2,1", "no seed or fold in common on 'p'"),
        (CLEAN.replace("B", "Naïve"), "two columns are called"),
        (CLEAN.replace("q,", "p,"), "two rows are called"),
        (CLEAN.partition("\n")[2], "Put a header above it"),
        ("problem;A;B\np;1,234;2,345", "decimals or thousands"),
        ("problem,A,B\np,50%,25", "no % sign"),
        ("problem,A,Remarks\np,1,checked\nq,2,rerun", "the column 'Remarks' holds no numbers"),
        ("model,dataset,metric,value\na,p,acc,1\nb,p,f1,1", "line 3: 'p' has scores by 'acc' and by 'f1'"),
        ("openml,model,acc\n1,a,1\n1,b,1\n2,a,1\n2,b,1", "call the column of problems 'problem'"),
        ("", "found no table"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(cli, contents, cause):
    cli("report --scores", save("scores.csv", contents)).refuses("scores.csv", cause)


@pytest.mark.parametrize(
    ("contents", "classifiers"),
    [
        ("A,B,C\n0.9,0.8,0.7\n,0.6,0.5\n0.9,0.7,0.5", "ABC"),
        ("A,B,C\n90,80,70\n91,60,50\n92,70,50", "ABC"),
        ("A,B,C\n90,80.5,70\n85,60,50.5", "ABC"),
        ("A,B\n1,0.8\n1,0.6", "AB"),
        ("A,B,C\n1,80,70\n2,60,50\n3,70,50", "BC"),
        ("A,B,C\n1996,80,70\n2001,60,50", "BC"),
        ("dataset,B,C\n31,80,70\n44,60,50", "BC"),
    ],
)
def test_the_first_column_is_a_classifier_unless_it_holds_names(contents, classifiers):
    assert sorted(read(contents)["problems"][0]["scores"]) == list(classifiers)


def test_repeated_runs_give_the_mean_over_those_in_common(capsys):
    rows = "a,p,1,0.5\na,p,2,0.7\na,p,3,0.1\nb,p,1,0.25\nb,p,2,0.75\nb,p,3,NaN\n"
    assert [each["scores"] for each in read("model,dataset,fold,f1\n" + rows)["problems"]] == [{"a": 0.6, "b": 0.5}]
    assert "Some are left out on p" in capsys.readouterr().err


def test_the_columns_that_a_report_adds_are_no_classifiers():
    data = read("problem,family,metric,A‡,B† (dummy)\np,f,f1,1,2\nq,f,f1,3,failed")
    assert ([each["name"] for each in data["classifiers"]], data["dummies"]) == (["A"], ["B"])
    assert [each["family"] for each in data["problems"]] == ["f", "f"]
    assert [each["scores"] for each in data["problems"]] == [{"A": 1, "B": 2}, {"A": 3, "B": None}]


def test_a_column_of_means_is_pointed_out(capsys):
    read("problem,A,B,Mean\np,1,3,2\nq,3,5,4")
    assert "'Mean' is compared as a classifier" in capsys.readouterr().err


def test_lower_can_be_better():
    path = save("errors.csv", "problem,A,B\np,1,2\nq,3,4")
    assert tbench.report(scores=path).to_dict()["classifiers"][0]["name"] == "B"
    assert tbench.report(scores=path, lower_is_better=True).to_dict()["classifiers"][0]["name"] == "A"


def test_a_reports_own_csv_reads_back():
    store_field(["=1+1", "a,b", "c"])
    ours = tbench.report()
    again = tbench.report(scores=save("scores.csv", ours.render("csv")))
    assert again.to_dict()["classifiers"] == ours.to_dict()["classifiers"]
