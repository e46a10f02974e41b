import re
import shlex

import pytest

import tbench
from support.results import store_field
from support.workbooks import xlsx
from support.writing import save

CLEAN = "problem,Naïve,B\np,0.5,0.25\nq,0.755,1\nr,0.1,\n"
CELLS = [("Naïve", "p", 0.5), ("Naïve", "q", 0.755), ("Naïve", "r", 0.1), ("B", "p", 0.25), ("B", "q", 1)]
LONG = "".join(f"{classifier},{problem},{score}\n" for classifier, problem, score in CELLS)


def read(contents):
    return tbench.report(scores=save("a.csv", contents)).to_dict()


@pytest.mark.parametrize(
    "contents",
    [
        "problem;Naïve;B\r\np;0,5;0,25\r\nq;0,755;1\r\nr;0,1;\r\n",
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
        (CLEAN.replace("0.755", "good"), "line 3, column 'Naïve': 'good' is not a number"),
        (CLEAN.replace("0.755", "inf"), "'inf' is not a number"),
        ("x,y,accuracy\n" + LONG, "which column names the problems"),
        ("model,dataset,accuracy\n" + LONG + "B,p,0.3", "line 7: a second score for 'B' on 'p'"),
        ("model,dataset,accuracy,f1\na,p,1,1\nb,p,1,1", "--columns score=accuracy or --columns score=f1"),
        ("model,dataset,seed,accuracy\na,p,1,1\nb,p,2,1", "no seed or fold in common on 'p'"),
        (CLEAN.replace("B", "Naïve"), "two columns are called"),
        (CLEAN.replace("q,", "p,"), "two rows are called"),
        (CLEAN.partition("\n")[2], "Put a header above it"),
        ("problem;A;B\np;1,234;2,345", "decimals or thousands"),
        ("problem,A,B\np,50%,25", "no % sign"),
        ("problem,A,Remarks\np,1,checked in 2020\nq,2,rerun", "--skip Remarks"),
        ("model,dataset,metric,value\na,p,acc,1\nb,p,f1,1", "line 3: 'p' has scores by 'acc' and by 'f1'"),
        ("openml,model,acc\n1,a,1\n1,b,1\n2,a,1\n2,b,1", "give --columns problem="),
        ("", "found no table"),
        ("problem,a,b\np,0.91,61\nq,0.92,62", "'a' are at most 1, and those of 'b' reach 62"),
        ("problem,a,b\np,0.91,0.61\nq,92,62", "'p' are at most 1, and those of 'q' reach 92"),
        ("folds:,0,1,2\np,0.5,0.6,0.7\nq,0.5,0.6,0.7", "runs of one classifier"),
        ("model,fold_1,fold_2\na,0.5,0.6\nb,0.5,0.6", "runs of one classifier"),
        ("problem,a,b\np,0.9 ± 0.1,0.8 ± 0.1\nq,0.9 ± 0.1,0.8 ± 0.1", "is not a number"),
    ],
)
def test_a_faulty_file_is_refused_with_the_cause(cli, contents, cause):
    cli("report --scores", save("scores.csv", contents)).refuses("scores.csv", cause)


def ranking(cli, options=()):
    report = cli("report --scores a.csv --format json", *options).json
    return "".join(each["name"] for each in report["classifiers"]), len(report["problems"])


@pytest.mark.parametrize(
    ("contents", "expected"),
    [
        ("A,B,C\n0.9,0.8,0.7\n0.8,0.6,0.5\n0.9,0.7,0.5", ("ABC", 3)),
        ("A,B\n1,0.8\n1,0.6", ("AB", 2)),
        ("dataset,B,C\n31,80,70\n44,60,50", ("BC", 2)),
        ("dataset,A,REP,C\np,84,90,78\nq,83,89,77", ("REPAC", 2)),
        ("dataset,seed,A,REP\np,1,84,90\np,2,83,89", ("REPA", 1)),
        ("dataset,rep,A,B\np,1,84,90\np,2,83,89", ("BA", 1)),
        ("dataset,seed,run,A,B\np,7,1,84,90\nq,8,1,83,89", ("BA", 2)),
        ("dataset,N-gram,Rank SVM\np,84,90\nq,83,89", ("Rank SVMN-gram", 2)),
    ],
)
def test_a_table_with_one_reading_needs_no_option(cli, contents, expected):
    save("a.csv", contents)
    assert ranking(cli) == expected


@pytest.mark.parametrize(
    ("contents", "answers"),
    [
        ("A,B,C\n1996,80,70\n2001,60,50", [("BC", 2), ("ABC", 2)]),
        ("x,y,f1\na,p,2\na,q,1\nb,p,4\nb,q,3", [("pq", 2), ("ba", 2)]),
        ("model,task,micro_f1,macro_f1\na,p,9,1\nb,p,8,2", [("ab", 1), ("ba", 1)]),
        ("model,accuracy,macro F1\na,9,1\nb,8,2", [("ab", 1), ("ba", 1)]),
        ("problem,a,b+c,Mean\np,1,4,2.5\nq,3,6,4.5", [("b+cMeana", 2), ("b+ca", 2)]),
        ("problem,a_avg,a_std,b_avg,b_std\np,90,2,84,3", [("a_avgb_avgb_stda_std", 1), ("a_avgb_avg", 1)]),
        ("Rank,Model,Size (M),Memory (GB),Average,p,q\n1,a,30,2,85,90,80\n2,b,99,8,65,70,60", [("ba", 5), ("ab", 2)]),
        ("problem,a,b\np,90,80\nTime (s),20,60\nq,70,60", [("ab", 3), ("ab", 2)]),
        ("problem,1,2\np,90,80", [("12", 1)]),
        ("model,task,split,f1\na,p,train,9\nb,p,train,5\na,p,test,1\nb,p,test,2", [("ba", 1)]),
        ("model,task,metric,value\na,p,f1,1\nb,p,f1,2\na,p,acc,9\nb,p,acc,5", [("ba", 1)]),
        ("model,task,error_rate\na,p,0.1\nb,p,0.3", [("ab", 1), ("ba", 1)]),
        ("Table 2: errors (%)\nproblem,a,b\np,10,30\nq,10,30", [("ab", 2), ("ba", 2)]),
        ("model,task,metric,value\na,p,RMSE,0.1\nb,p,RMSE,0.3", [("ab", 1), ("ba", 1)]),
    ],
)
def test_a_doubt_stops_the_report_and_each_option_offered_settles_it(cli, contents, answers):
    outcome = cli("report --scores", save("a.csv", contents))
    outcome.refuses("a.csv")
    offers = re.findall(r"--columns (?:'.*?'|\S*[^\s,])|--skip .*|--\w+-is-better", outcome.err.splitlines()[-1])
    assert [
        ranking(cli, [*shlex.split(offer), *["--higher-is-better"] * ("is-better" not in offer)]) for offer in offers
    ] == answers


def test_an_offer_keeps_the_columns_that_were_given(cli):
    save("a.csv", "x,y,one,two\na,p,1,4\nb,p,2,3")
    cli("report --scores a.csv --columns classifier=x,problem=y").refuses("classifier=x,problem=y,score=two")


def test_every_column_that_is_left_out_is_named(capsys):
    read("model,task,seconds,accuracy,notes\na,p,9,0.5,new\nb,p,9,0.6,old")
    assert "not compared: seconds, notes." in capsys.readouterr().err
    read("model,p,q,Average\na,1,3,2\nb,3,5,4")
    assert "not compared: Average." in capsys.readouterr().err
    assert read("problem,a,b,Remarks\np,1,2,new\nq,1,2,old")["problems"][0]["scores"] == {"a": 1, "b": 2}
    assert "not compared: Remarks." in capsys.readouterr().err


def test_rows_and_columns_are_skipped_by_name(cli):
    save("a.csv", "problem,a,b,c\np,1,2,3\nq,1,2,3\nr,1,2,3")
    assert ranking(cli, ["--skip", "C", "q"]) == ("ba", 2)
    cli("report --scores a.csv --skip d").refuses("no row or column is called 'd'")
    cli("report --scores a.csv --lower-is-better --higher-is-better").refuses("only one")
    cli("report --scores a.csv --sheet one").refuses("no effect")
    cli("report --skip a").refuses("no effect without --scores")


def test_a_workbook_and_other_separators_and_encodings_give_the_same():
    rows = [["problem", "Naïve", "B"], ["p", 0.5, 0.25], ["q", 0.755, 1], ["r", 0.1]]
    workbook = save("a.xlsx", xlsx({"old": rows[:3], "new": rows}))
    with pytest.raises(tbench.TbenchError, match="--sheet new"):
        tbench.report(scores=workbook)
    assert tbench.report(scores=workbook, sheet="new").to_dict() == read(CLEAN)
    assert tbench.report(scores=save("a.txt", CLEAN.replace(",", " & ")), delimiter="&").to_dict() == read(CLEAN)
    assert tbench.report(scores=save("b.csv", CLEAN.encode("cp1252")), encoding="cp1252").to_dict() == read(CLEAN)


def test_repeated_runs_give_the_mean_over_those_in_common(capsys):
    rows = "a,p,1,0.5\na,p,2,0.7\na,p,3,0.1\nb,p,1,0.25\nb,p,2,0.75\nb,p,3,NaN\n"
    assert [each["scores"] for each in read("model,dataset,fold,f1\n" + rows)["problems"]] == [{"a": 0.6, "b": 0.5}]
    assert "Some are left out on p" in capsys.readouterr().err


def test_the_columns_that_a_report_adds_are_no_classifiers():
    data = read("problem,family,metric,A‡,B† (dummy)\np,f,f1,1,2\nq,f,f1,3,failed")
    assert ([each["name"] for each in data["classifiers"]], data["dummies"]) == (["A"], ["B"])
    assert [each["family"] for each in data["problems"]] == ["f", "f"]
    assert [each["scores"] for each in data["problems"]] == [{"A": 1, "B": 2}, {"A": 3, "B": None}]


def test_lower_can_be_better():
    path = save("errors.csv", "problem,A,B\np,1,2\nq,3,4")
    assert tbench.report(scores=path).to_dict()["classifiers"][0]["name"] == "B"
    assert tbench.report(scores=path, lower_is_better=True).to_dict()["classifiers"][0]["name"] == "A"


@pytest.mark.parametrize("transpose", [False, True])
def test_a_reports_own_csv_reads_back(transpose):
    store_field(["=1+1", "a,b", "size", "hinge-loss"])
    ours = tbench.report(transpose=transpose)
    again = tbench.report(scores=save("scores.csv", ours.render("csv")))
    assert again.to_dict()["classifiers"] == ours.to_dict()["classifiers"]
