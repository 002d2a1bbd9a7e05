"""The checker's refusals and notes in Chinese, for a reader who types into a page."""

import re
from functools import cache

# Each {} stands for a formula, or for another sentence of this table. A final stop is left out.
TABLE = r"""
At "{}" (character {}): {} | 在“{0}”处（第 {1} 个字符）：{2}
At the end: {} | 在末尾：{}
in the condition "{}": {} | 条件“{}”有误：{}
This can be read in two ways: as {}, which is {}, or as {}, which is {}. {} | 这个式子有两种读法：读作 {} 时{}，读作 {} 时{}。{}
proved | 成立
refuted | 不成立
undecided | 无法判定
a term is missing | 缺少一项
a factor is missing | 缺少一个因子
{} is missing | 缺少 {}
this cannot stand here. Give one claim, with its brackets paired | 这里不能这样写。请只写一个命题，并让括号配对
{} looks like a word. Use its command, or put spaces between factors | {} 像是一个单词。请改用相应的 LaTeX 命令；若是乘积，请在因子之间加空格
there are too many scripts in a row | 连续的上下标过多
there are too many signs in a row | 连续的正负号过多
{} is not known here. Write it out in more common commands | 无法识别 {}，请改用常见的命令
The LaTeX is past the limit of {} levels of nesting | LaTeX 的嵌套超过了 {} 层的上限
The LaTeX is past the limit of {} characters | LaTeX 超过了 {} 个字符的上限
The LaTeX is nested too deeply, with its definitions | 展开定义后，LaTeX 的嵌套过深
A condition is past the limit of {} characters | 条件超过了 {} 个字符的上限
A row is past the limit of {} relations | 一行中的关系符超过了 {} 个的上限
LaTeX would take only the first character. Put the script in braces | LaTeX 只会取第一个字符，请给上下标加上花括号
this could be a label or a power. Write a label as ^{(l)} | 这可能是标号，也可能是幂。标号请写成 ^{{(l)}}
dots leave the terms to be guessed. Write them with \sum or \prod | 省略号没有给出通项，请改用 \sum 或 \prod
the integral needs its \,dx after the integrand | 被积函数后面缺少 \,dx
the environment {} cannot stand within a formula | 环境 {} 不能出现在公式内部
each row needs the same cells; a case needs a value & a condition | 各行的列数必须相同；分段函数的每一行应写成“值 & 条件”
write a power of ten as 2 \cdot 10^{-3}, or put spaces around e | 科学记数法请写成 2 \cdot 10^{{-3}}；若指常数 e，请在它两侧加空格
{} must stand over one letter | {} 只能作用于单个字母
a second script needs braces around the first | 要加第二个上标或下标，请先用花括号括起前面的部分
its parts do not fit together: {} | 式子的各部分不匹配：{}
For a product write {} \cdot (…); for a function, define it | 若是乘积，请写成 {} \cdot (…)；若是函数，请先定义它
here {} looks like a function, elsewhere like a number. {} | {} 在这里像函数，在别处又像数。{}
only a plain expectation can be read, with no condition | 只支持普通的期望，不支持条件期望
Write E[(X - a)^2] or (E[X - a])^2 | 请写成 E[(X - a)^2] 或 (E[X - a])^2
a function with an index must be defined first | 带下标的函数必须先定义
this could be an inverse function or a power. Write it out | 这可能是反函数，也可能是幂，请写明
this could be an inverse function or a reciprocal. Write it out | 这可能是反函数，也可能是倒数，请写明
a prime needs a function of one variable | 撇号只能用于一元函数
{} is defined with other arguments, or another bar | {} 的参数或竖线与其定义不符
for all arguments, a function can only have a sign, or be defined with := | 对函数的一切取值，只能声明它为正或非负，或者用 := 定义它
"{}" is no condition. Give a relation, a set, := or a distribution | “{}”不是条件。请写出关系式、所属集合、:= 定义或分布
only a name, with any arguments, can be defined | 只能定义名称（可以带参数）
{} is defined twice | {} 被定义了两次
{} is given two shapes | {} 被指定了两种维数
{} is given two distributions | {} 被指定了两种分布
a power cannot be defined. Define its base | 不能定义幂，请定义它的底数
this is on one entry. State it with an index that the claim does not use | 这样写只约束一个分量。请换一个命题中没有用到的下标
after ∀, use an index that is not free in the claim | ∀ 后面请换一个在命题中不自由出现的下标
an interval has two ends | 区间应有两个端点
the sets are \mathbb{N}, \mathbb{N}_0, \mathbb{Z}, \mathbb{R}^n, intervals and lists | 可用的集合有 \mathbb{{N}}、\mathbb{{N}}_0、\mathbb{{Z}}、\mathbb{{R}}^n、区间和有限集
the distributions are \mathcal{N}, \mathrm{Bernoulli}, \mathrm{Poisson} and \mathrm{Exp} | 可用的分布有 \mathcal{{N}}、\mathrm{{Bernoulli}}、\mathrm{{Poisson}} 和 \mathrm{{Exp}}
\perp can join only two variables. Say `independent`, or x^\top y = 0 | \perp 只能连接两个变量。相互独立请写 independent，向量正交请写 x^\top y = 0
say it of the whole vector, and not of its entries | 请对整个向量作声明，而不是对它的分量
{} is defined for a matrix, and this is a number | 按照定义，{} 的参数是向量或矩阵，而这里是数
The density holds {}, which is not defined | 密度中的 {} 没有定义
say `independent`, and state the moments that they share | 请写 independent，并给出它们共同的各阶矩
that needs a matrix. Declare it: A \in \mathbb{R}^{n \times n} | 这个条件只适用于矩阵。请先声明：A \in \mathbb{{R}}^{{n \times n}}
{} needs a matrix. Declare it: A \in \mathbb{R}^{n \times n} | {}只适用于矩阵。请先声明：A \in \mathbb{{R}}^{{n \times n}}
a trace | 迹
a determinant | 行列式
diag needs a column | diag 的参数应是列向量
{} cannot be read with a subscript | {} 不能带下标
{} takes one argument | {} 只接受一个参数
{} needs a number, and this is a matrix | {} 的参数应是数，而这里是矩阵
list the numbers that it compares | 请列出要比较的各个数
Write out the density of a normal vector | 请直接写出多元正态分布的密度
this could be a binomial. Write \binom{n}{k}, or (C_n)^k | 这可能是组合数。请写成 \binom{{n}}{{k}} 或 (C_n)^k
a vector or a matrix needs its shape, as in {} \in \mathbb{R}^n | 向量和矩阵需要声明维数，例如 {} \in \mathbb{{R}}^n
The size of {} must be a positive whole number | {} 的维数必须是正整数
an entry of a matrix needs its row and its column | 矩阵的元素需要行、列两个下标
the size of {} is not known. Write it as a subscript: {}_n | 不知道 {} 的阶数，请用下标写明：{}_n
{} is defined in terms of itself | {} 的定义用到了它自己
{} is defined with {} arguments | 按照定义，{} 应有 {} 个参数
Write x_{2,i} for two subscripts, or x_{2 \cdot i} for one | 两个下标请写 x_{{2,i}}，一个下标请写 x_{{2 \cdot i}}
Put in brackets all that \prod covers, or move the other factors before it | 请用括号括起 \prod 的作用范围，或把其余因子移到它前面
Put the argument of {} in brackets, or write \cdot after it | 请给 {} 的参数加上括号，或在参数后面写 \cdot
Write a/(bc) or (a/b)c, or use \frac | 请写成 a/(bc) 或 (a/b)c，或改用 \frac
Write ({} x)^2 or {}(x^2) | 请写成 ({} x)^2 或 {}(x^2)
Put in one bracket all that the derivative covers | 请用一对括号括起求导的对象
put what the expectation covers in brackets: \mathbb{E}[X] | 请给期望的对象加上括号：\mathbb{{E}}[X]
nothing follows for it to act on | 它后面缺少作用的对象
{} needs its argument | {} 缺少参数
give the range of {}, as in {}_{i=1}^{n} | 请写出 {} 的范围，例如 {}_{{i=1}}^{{n}}
write its range as {}_{i=1}^{n} | 请把范围写成 {}_{{i=1}}^{{n}}
the orders above and below differ | 分子与分母的求导阶数不一致
the order of a derivative must be a number from 1 to 6 | 导数的阶数必须是 1 到 6 的整数
how {} varies with {} is not known. {} | 不知道 {} 如何随 {} 变化。{}
Define it with :=, or write c for a constant | 请用 := 定义它；若它是常数，请改用字母 c
a derivative must be by one variable, or by a function of one | 只能对一个变量，或对一元函数求导
{} stands beside a matrix. Give its shape, or {} \in \mathbb{R}. The identity is written I, and a zero matrix 0 | {} 与矩阵写在一起。请声明它的维数，或写明 {} \in \mathbb{{R}}。单位矩阵请写成 I，零矩阵请写成 0
this could be a derivative. Write it with \frac{d}{dx} | 这可能是导数，请写成 \frac{{d}}{{dx}} 的形式
the claim may reach outside this range of {}. State the condition for all that the claim uses | 命题可能用到了 {} 的这个范围之外的项。请让条件覆盖命题用到的每一项
after ∀, the argument of a function can have no range | ∀ 后面不能限定函数自变量的范围
For a point write [\frac{d}{dx} f(x)]_{x=a}; for a constant, c | 若是某一点处的导数，请写成 [\frac{{d}}{{dx}} f(x)]_{{x=a}}；若是常数，请改用字母 c
{} may be random. Write it as a letter that is declared so | {} 可能是随机的。请用一个字母表示它，并声明为随机变量
an order statistic cannot be read. Give it a letter of its own | 不支持次序统计量的记号，请另用一个字母表示它
{} could start a differential. Write a derivative as \frac{dy}{dx}, or give {} \in \mathbb{R} | {} 可能是微分或增量的记号。导数请写成 \frac{{dy}}{{dx}}；若它是一个数，请写明 {} \in \mathbb{{R}}
\Delta can stand only before a plain letter. Name the change | \Delta 后面只能跟单个字母，请另用一个字母表示这个增量
Say what the capitals are: A \in \mathbb{R}, or A \in \mathbb{R}^{n \times n} | 请写明大写字母是数还是矩阵：A \in \mathbb{{R}} 或 A \in \mathbb{{R}}^{{n \times n}}
Leave the identity I undeclared, or rename this I | 单位矩阵 I 无须声明；若不是单位矩阵，请换一个字母
{} is defined for a constant, and this argument is random. If it may be, declare it so in the definition | {} 是对常数定义的，而这里代入了随机变量。若允许如此，请把定义中的自变量声明为随机变量
{} could be a function. Put its argument in brackets, or write \cdot | {} 可能是函数。请给它的自变量加上括号；若是乘积，请写出 \cdot
For one of two values, put ± on the right. For both signs, write two steps | 若表示取两个值之一，请把 ± 写在右边；若表示两种符号都成立，请分成两步
Write (A^{-1})_{ij} or 1/A_{ij} | 请写成 (A^{{-1}})_{{ij}} 或 1/A_{{ij}}
write a derivative at a point as [\frac{d}{dx} f(x)]_{x=a} | 某一点处的导数请写成 [\frac{{d}}{{dx}} f(x)]_{{x=a}}
For a product write \cdot; for a point, [\frac{df}{dx}]_{x=a} | 若是乘积，请写出 \cdot；若是某一点处的导数，请写成 [\frac{{df}}{{dx}}]_{{x=a}}
after ∀, no value can be left out. Say what holds for all, with \delta_{ij} or cases | ∀ 后面不能排除任何取值。请用 \delta_{{ij}} 或分段函数写出对所有取值都成立的式子
say below it what it runs over | 请在下方写明对哪个变量取最值
a conditional form cannot be read | 不支持带条件的形式
say by what, as in \nabla_\theta | 请写明对哪个变量求梯度，例如 \nabla_\theta
the entrywise product needs two matrices | 逐元素乘积的两边都应是矩阵
write the dot product of two columns as x^\top y | 两个列向量的内积请写成 x^\top y
Declare its shape, as in x \in \mathbb{R}^n | 请声明它的维数，例如 x \in \mathbb{{R}}^n
this cannot stand where a value is needed | 这里应是一个值
this is no claim. Write two sides, with = or an inequality between | 这不是命题。请写出两边，并用等号或不等号连接
{} makes a condition, and not a claim. Put it in `given` | {} 表示的是条件而不是命题，请把它写在条件栏里
only a name or a bracket can carry a subscript | 只有名称或括号可以带下标
a number is needed here, and this is a matrix | 这里应是数，而不是矩阵
a prime here could be a derivative. Write \frac{d}{dx}, or declare a matrix | 这个撇号可能表示导数。求导请写 \frac{{d}}{{dx}}，转置请先声明矩阵
T could be a transpose or a power. {} Or give T \in \mathbb{R} | T 可能是转置，也可能是指数。{}若是指数，请写明 T \in \mathbb{{R}}
this bracket holds no single value | 这个括号里不是单个值
a norm needs a vector. {} | 范数只适用于向量。{}
the norms that can be read are 1 and 2 of a column, and F of a matrix | 只支持向量的 1 范数、2 范数和矩阵的 F 范数
give one step at a time | 请一次只写一步
only a matrix can be definite. {} | 只有矩阵才有正定性。{}
an integral needs both its ends | 积分需要上限和下限
a star can stand only on a name | 星号只能标在名称上
this is transposed, but it is not known as a matrix. {} | 这里有转置，但它没有被声明为矩阵。{}
an inner product needs two columns. {} | 内积需要两个列向量。{}
write the length of a column as \lVert v \rVert | 向量的长度请写成 \lVert v \rVert
this number is too long | 这个数的位数过多
a number is added to a matrix. {} | 数不能与矩阵相加。{}
± can stand only in an equation | ± 只能出现在方程中
!! could be a double factorial. Write (n!)! for two | !! 可能表示双阶乘。连续两次阶乘请写成 (n!)!
say which variable takes the values, as in [F]_{x=a}^{b} | 请写明代入的是哪个变量，例如 [F]_{{x=a}}^{{b}}
Write only the formula, with no equation or inequality | 请只写公式，不要写成方程或不等式
this holds in the other layout. Here a gradient is a column, and a Jacobian is outputs × inputs | 这一步在另一种布局下成立。本站的梯度是列向量，雅可比矩阵的行对应输出、列对应输入
the checker does not know how joint, marginal and conditional forms are related | 检验器不知道联合分布、边缘分布与条件分布之间的关系
the function {} is not known. Define it with := | 不知道函数 {} 是什么，请用 := 定义它
the checker takes a root only of a number that is not negative | 检验器只对非负数开方
{} may be random or not. Give "{} random", or "{} \in \mathbb{R}" | 不知道 {} 是不是随机变量。请在条件中写“{} random”或“{} \in \mathbb{{R}}”
{} could be a derivative. Define {} as a function, with := | {} 可能表示导数。请用 := 把 {} 定义成函数
To define {} for all values, write := in place of = | 要对一切取值定义 {}，请把 = 改成 :=
A condition ties {} to constants. Say which of {} is random | 按照条件，{} 只能是常数。请说明 {} 中哪些是随机变量
the step moves {} and holds {} fixed, yet {} depends on it. Put in what {} stands for, or define it: in LaTeX with :=, in Python as a Named. For a point, use Subs | 这一步让 {0} 变动而把 {1} 视为常数，但 {1} 依赖于它。请代入 {1} 的表达式，或用 := 定义 {1}
no values were found at which all of `given` holds, so it may be contradictory | 没有找到满足全部条件的取值，这些条件可能互相矛盾
The condition {} contradicts the other conditions or its symbols' assumptions, so it would prove anything. Remove or correct it | 条件 {} 与其他条件矛盾，由它可以推出任何结论。请删除或修改它
The index {} is both free and bound in {}. Give the sum or product an index of its own | 在 {1} 中，下标 {0} 既是自由变量又是求和（求积）指标。请给求和或求积换一个指标
The index {} is bound in the step, yet a condition limits it. For all entries, leave that condition out; for one entry, use another index | {} 是求和（求积）指标，却又受条件限制。若指所有分量，请去掉这个条件；若指某个分量，请换一个下标
The variable {} is bound twice. Give the inner one its own name | 变量 {} 被约束了两次，请给内层的变量换个名字
the conditions are read for one {}, and may be meant for all | 条件只被理解为对某一个 {} 成立，而原意可能是对所有取值成立
another point is as good, or it is not shown that none is better | 无法证明它是唯一的最优解
the checker cannot draw on {} | 检验器无法利用条件 {}
the sides differ in shape: the left is {} and the right is {} | 两边的维数不同：左边是 {}，右边是 {}
a scalar | 标量
the step is past the limit of {} operations | 这一步的运算量超过了 {} 次的上限
expanding it would pass the limit of {} terms | 展开后会超过 {} 项的上限
there is no rule for the derivative of {} | 没有对 {} 求导的规则
there is no rule for this moment of a declared distribution | 没有计算该分布这个矩的规则
there is no rule for an integral or a series under this operator | 没有处理这个算子之下的积分或级数的规则
there is no rule for {} | 没有处理 {} 的规则
it could not be shown to converge | 无法证明它收敛
it could not be shown to converge: {} | 无法证明它收敛：{}
that depends on the sign of {} | 这取决于 {} 的符号
it is not shown to follow from the value {} | 无法由积分（级数）的值 {} 推出这一步
SymPy finds no formula for it that holds under these conditions | SymPy 没有找到在这些条件下成立的公式
the two objectives are not shown to differ only by a log, a factor and a constant | 无法证明两个目标函数只差一个对数、一个常数因子和一个常数项
another point does better: the left side is the objective there | 存在更优的点：“左边”是目标函数在该点的值，“右边”是它在所给点的值
only a number can be shown to be the one optimum | 只有参数是标量时，才能证明最优解唯一
the point is random, and the parameter under the expectation is not | 所给的点是随机的，而期望中的参数是常数
there it diverges | 在这组取值下它发散
A normal vector needs a column as its mean, and a covariance matrix | 多元正态分布的参数应是均值向量和协方差矩阵
matrices have no sign | 矩阵不能比较大小
The density {} | 这个密度{}
is negative somewhere | 在某些点为负
is undefined somewhere | 在某些点没有定义
cannot be shown to be positive | 无法被证明处处为正
is zero somewhere: if its support is fixed, state it (in Python, with support=) | 在某些点为 0：如果支撑集不随预测值变化，请把它写在条件中
y and each prediction must be different symbols, not {} and {} | 观测值和预测值必须是两个不同的符号，而不是 {} 和 {}
{} does not involve the prediction {}, so there is nothing to fit | {} 不含预测值 {}，因此没有可拟合的量
The prediction {} cancels: there is nothing to fit | 预测值 {} 被约掉了，没有可拟合的量
The support moves with the prediction {}, as for uniform or Pareto noise. The likelihood is then 0 for some predictions, so it gives a constraint and not a loss | 支撑集随预测值 {} 变化，均匀分布和帕累托分布就是如此。这时某些预测值的似然为 0，得到的是约束而不是损失
The support {} must be an interval or a run of consecutive integers | 支撑集 {} 必须是区间或一段连续的整数
The mass of {} over {} is {} at {}, not 1. Correct its constant, or state its range. (In Python, use support=. sympy.stats.density can drop the range silently.) | 当 {3} 时，总概率是 {2} 而不是 1。请修正归一化常数，或在条件中写明观测值的范围
"""


@cache
def entries() -> list[tuple[re.Pattern[str], str]]:
    rows = (row.split(" | ") for row in TABLE.strip().split("\n"))
    return [
        (re.compile("(.+?)".join(map(re.escape, english.split("{}"))), re.I | re.S), chinese)
        for english, chinese in rows
    ]


def in_chinese(text: str) -> str:
    """`text` itself, if the table does not have it."""
    for pattern, chinese in entries():
        if found := pattern.fullmatch(text.removesuffix(".")):
            said = chinese.format(*map(in_chinese, found.groups()))
            return f"{said}。" if text.endswith(".") else said
    return text
