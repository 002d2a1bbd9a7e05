"""The real search box, given the words of students, textbooks and libraries."""

import re

import pytest
from playwright.sync_api import expect

from tests.browser.reader import MOUNT, in_each_language
from tests.scratch import ROOT

pytestmark = pytest.mark.browser

# Names for readers of either language, by the page that must be among the first three results.
ENGLISH = {
    "background/": "MLE|maximum-likelihood estimation|Gaussian|pdf|NLL|cost function|likel",
    "derivation/": """OLS|MSE|ＭＳＥ|L2|mean square error|least-squares method|regression|i.i.d.|IID
        |argmax|homoskedasticity|ln|transpose|θ|sum of squared errors|Gaussian noise""",
    "solving/": "normal equation|SGD|pseudoinverse|multicollinearity|hat matrix|∇|np.linalg.pinv",
    "unknown-sigma/": """RSS|RMSE|Bessel correction|noise variance|unbiased variance
        |why divide by n-1""",
    "classification/": "Brier|vanishing gradients|why not use MSE for classification",
    "questions/": "why 1/2|CLT|Gauss-Markov|neural networks",
    "atlas/": "torch.nn.MSELoss|mean_squared_error|objective='reg:squarederror'|XGBoost",
    "atlas/robust/": """MAE|L1|LAD|Huber|nn.SmoothL1Loss|tf.keras.losses.MeanAbsoluteError|outliers
        |quantile regression|Cauchy|student t""",
    "atlas/classes/": "logloss|BCE|F.cross_entropy|sparse_categorical_crossentropy|logits|softmax",
    "atlas/counts/": "GLM|generalized linear models|count:poisson|gamma deviance",
    "atlas/variance/": "WLS|GLS|heteroskedastic|Mahalanobis|gaussian_nll_loss",
    "atlas/priors/": """MAP|L2|L1|L2-regularized|regularization|weight decay|Tikhonov|ElasticNet
        |sklearn.linear_model.Ridge|keras.regularizers.L1""",
    "notebooks/longley/": "QR|ill conditioned",
}
CHINESE = {
    "background/": "似然|最大似然|什么是极大似然估计|高斯分布|代价函数|负对数似然",
    "derivation/": "均方误差|均方误差损失函数|最小二乘|最小平方|独立同分布|线性回归|自然对数",
    "solving/": "正规方程|正规方程推导|法方程|梯度下降算法|解析解|广义逆|共线性",
    "unknown-sigma/": "残差平方和|均方根误差|方差的无偏估计",
    "classification/": "为什么分类不用均方误差|梯度消失|非凸",
    "questions/": "为什么有1/2|二分之一|为什么取对数|中心极限定理",
    "atlas/robust/": "平均绝对误差|最小一乘|异常值|鲁棒|分位数回归|学生t分布|绝对值误差",
    "atlas/classes/": "交叉熵损失函数|对数损失|逻辑斯特回归|对数几率|独热",
    "atlas/counts/": "泊松|伽玛回归|广义线性模型",
    "atlas/variance/": "异方差|加权最小二乘|马氏距离",
    "atlas/priors/": "岭|L2正则|l1正则化|权重衰减|最大后验|贝叶斯|套索",
    "glossary/": "术语表",
}
CASES = [
    (language, query.strip(), path)
    for language, names in [("", ENGLISH), ("zh/", ENGLISH), ("zh/", CHINESE)]
    for path, queries in names.items()
    for query in queries.split("|")
]


@pytest.fixture(scope="module")
def pages(browser, address):
    """An open page for each language, two folders deep."""
    yield from in_each_language(browser, address, "atlas/counts/")


def search(page, query):
    """The page of each result, best first."""
    box, summary = page.locator(".md-search__input"), page.locator(".md-search-result__meta")
    for typed, answer in ("", "Type to start|键入"), (query, r"\d|No matching|没有找到"):
        box.fill(typed)
        box.press("End")  # the theme reads the box when a key is released
        expect(summary).to_contain_text(re.compile(answer), timeout=60_000)
    links = page.eval_on_selector_all(
        ".md-search-result__item > a:first-child", "all => all.map(link => link.pathname)"
    )
    return [link.removeprefix(MOUNT) for link in links]


@pytest.mark.parametrize(("language", "query", "path"), CASES)
def test_a_name_finds_its_page_in_the_language_of_the_reader(pages, language, query, path):
    found = search(pages[language], query)
    assert language + path in found[:3]
    assert {link.startswith("zh/") for link in found} == {language == "zh/"}
    assert pages[language].locator(".md-search-result__terms").count() == 0  # "Missing: …"
    assert path == "glossary/" or f"{language}glossary/" not in found


@pytest.mark.parametrize(("language", "file"), [("", "glossary.md"), ("zh/", "glossary.zh.md")])
def test_each_term_of_the_glossary_finds_its_definition(pages, language, file):
    glossary = (ROOT / "docs" / file).read_text(encoding="utf-8")
    terms = re.findall(r"(?m)^\| \[(.+?)\]\((.+?)(?:index)?\.md", glossary)
    assert len(terms) > 50
    for term, path in terms:
        assert f"{language}{path.rstrip('/')}/" in search(pages[language], term)[:3], term


@pytest.mark.parametrize("query", ["zzzz", "量子力学", "???", "constructor", "\\(+*:^~", "x" * 999])
def test_what_is_not_on_the_site_finds_nothing(pages, query):
    assert search(pages["zh/"], query) == []


def test_a_result_shows_the_name_that_matched_and_leads_to_the_section(visit):
    page = visit("zh/")
    search(page, "法方程")
    best = page.locator(".md-search-result__item").first
    assert best.locator(".md-tag").first.text_content() == "法方程"
    search(page, "正规方程")
    assert best.locator("h2 mark").first.text_content() == "正规方程"
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile(r"/zh/solving/.*#the-normal-equations$"))
    expect(page.locator("#the-normal-equations mark")).to_have_text("正规方程")
