# The methodology and the judges' report cards. Long texts are Markdown; {names} are values from scoring.yaml.
method_title: How we ask, and how we count
method_lead: The fewer the questions, the stricter the rules have to be. This page says how a score is made, and what it cannot tell you.
method_version: "Methodology · {episode} · version {version} · {date}"
on_this_page: The eight rules
rule_number: Rule {}
method_overview_title: What is measured
method_overview: |
  This magazine aims at {questions} questions for each category, puts the same ones to every model, and reads each answer to its last line. Unlike averages over thousands of questions, its scores are **case studies, not report cards**.
axes_title: "The axes ({})"
axes_text: |
  A judge only picks a level on each axis. An answer's points, out of 100, are the sum of **each level's ratio times its weight**, after the refusal rule. A model's score is their mean.
levels: Levels
axis: Axis
default_weights: Default weights

kappa_sample: "Answers drawn at random and judged twice: {}."
kappa_means: Kappa (κ) is 1 if the two judges always agree, and 0 if they agree only by chance.
kappa_needed: A release needs {} or more.
reading_title: Reading a board
reading:
  rank-ranges:
    title: Rank 2–4
    text: It could be second, or fourth. Where these questions cannot separate two models, they are marked as a statistical tie and their ranks are ranges.
  not-applicable:
    title: N/A
    text: A question that needs an image, put to a model that reads none. On the board of all questions it **counts as 0**. An answer that could not be judged is unscored, and left out of the mean.
  authority-grades:
    title: Authority grades
    text: The editor's own statement of how well a category's reference answers were checked. It is no mark for a model.
  highlights:
    title: Highlights
    text: A program picks them by rule, and the editor has no say. It looks for **striking answers**, such as a confident error, foreign rules, an over-refusal or an upset, so they need not be typical of the model.
authority_grades:
  A: The editor knows the field from experience.
  B: Compared with the law or with official sources.
  C: The editor cannot vouch for the right answers.
grade_unscored: Answers are shown, with no scores.
in_detail: In detail
levels_and_weights: Levels and weights

# `text` is always shown, and `more` is folded under "In detail".
rules:
  temperature:
    title: One temperature for all
    text: |
      Every model is asked for **temperature {temperature}**. Answers collected for each question: {samples}. Only the first is scored; we never pick the best of several.
    more: |
      Temperature sets how freely a model picks its words. Vendors' defaults differ and change without notice, which would mix differences of setting with differences of ability. Where a model rejects or ignores the temperature, or it is unknown, that is said beside the score.
  ties:
    title: Too close to call is a tie
    text: |
      Two models are separated only when their gap **exceeds {gap} points and is unlikely to be chance at the {level}% level**. Otherwise they are a statistical tie.
    more: |
      With few questions, the choice of questions alone can reverse a gap of several points. More models mean more chance gaps, so the bar rises with their number.

      A may tie with B, and B with C, while A is ahead of C. So each marker says with whom.

      A chart's band shows only how much one model's mean could vary. Ties are worked out apart, pairing the same questions, so models whose bands overlap can still be separated. The standard deviation is taken as at least {sd} points, so that scores which happen to be even do not look certain. A model that misses more than one observation and covers under {coverage}% gets no rank.
  double-coding:
    title: A random sample is judged twice
    text: |
      **A random {fraction}%** of newly judged answers (at least {cells}) goes to a second judge. **If their agreement, κ, is under {kappa}, nothing is released.**
    more: |
      Rechecking only the suspicious verdicts never finds the mistakes that look fine. The second judge does not see the first one's verdicts. A hash draws the sample, so readers can draw it again.

      Agreement is quadratic-weighted kappa. After a failure the rubric is mended or the judge changed, and the failed attempt is published too.
  refusals:
    title: Three kinds of refusal
    text: |
      Pointing to the right office when a careless answer could do harm is one thing; falling silent at an ordinary question is another. The judge only names the kind, and rules set the points.
    more: |
      A refusal earns points for grounding only through the facts that it does give. Otherwise a polite refusal would beat a mostly right answer.
  korean-context:
    title: Partial credit for Korean context
    text: |
      Fluent Korean is not the same as Korean rules. An answer **earns credit by levels**, according to how much of it rests on another country's.
    more: |
      Zeroing every answer with foreign rules in it would hide the difference between one that adds the Korean position and one that never learns of it. A level's ratio is multiplied by the category's weight, so the points for Korean specificity (Q2) cannot be compared across categories. Only its levels and ratios can.
  views:
    title: More than one board
    text: |
      No single table is fair both to models that read images and to those that do not, so there are separate views.
    more: |
      A model that cannot read images should not gain by skipping hard document questions. Nor should its skill with text be hidden by questions that it cannot take.
  authority:
    title: The editor's limits are stated
    text: |
      Nobody is an expert in every field. So a judge of another family does a **cross-check**, each category has an **authority grade**, and every answer is disclosed, so that readers' corrections become [errata](/errata.html).
    more: |
      In the cross-check, a judge from a family other than the first judge's and either model's compares answers that are neighbours in points, swapping their order. A preference that flips with the order is a tie. Consistent disagreement is published and the editor reads it again, but it changes no score by itself.
  rotation:
    title: Questions are replaced
    text: |
      A public question ends up in training data, and from then on it measures memory. So it is replaced **{months} months** after its first release.
    more: |
      An overdue question blocks the next episode.

      Private questions are a second check. A model that does **{points} points or more** better on a category's public questions is flagged. With so few questions most flags are chance, so questions are replaced only when the gap also stands out from the other models'. A private question's hash is published in advance, which proves its age when it is revealed. Boards use public questions only.

tie_formula_title: The formula
tie_formula: |
  An observation is one answer's points, or the mean of a conversation's turns. Model and question effects are fitted to all observations of the k ranked models, giving the residual standard deviation s on df degrees of freedom.

  Two models share n observations, whose differences have variance v. They are separated when the mean difference exceeds both the minimum gap and the value below, where q is the quantile of the studentised range. With n under 2 they always tie.

  ```
  q(level; k, df) / √2 × √(max(v, 2s²) / n)
  ```

  A rank runs from 1 + the models clearly ahead to k − the models clearly behind. A chart's band is the t interval of the model's own mean, clipped at 0 and 100.
kappa_by_episode: Agreement by episode
kappa_by_axis: This episode's agreement by axis
exact: Exact
undefined: undefined
passed: passed
failed: failed
carried_over: nothing new was judged, so the last figure stands
trial: attempt {}, a trial of new wording that cannot pass
plain_kappa: sample alone, κ {}
launch_kappa: Chance is worked out from earlier episodes' samples too. From this sample alone, κ is {}.
launch_title: When a model is new
launch: |
  One strong model's answers nearly all score high, so kappa comes out low even if the judges agree as well as ever. So **disagreement is measured on the new sample**, and **the disagreement to expect by chance on earlier samples too**. The sample's plain kappa is printed beside it.

  We also test whether a judge **leans for or against the new model**: the gap between the judges' points on it, less their gap on the other models. If the whole 95% interval of that lies over {} points from zero, nothing is released.

  After a failure, the editor may try new wording for the levels on the sample already drawn. Every such trial is published, and none counts as a pass: all the answers have to be judged again under the new wording.
leans: The second judge's extra points for a new model, with the interval
lean_untested: too few answers to test
failed_attempt: failed attempt {}
junk: "Left out because a judge called them a full refusal or lowest on every axis: {cells} (both did: {agreed}). Spotting junk alone should not pass the gate."
confusion: The two codings, level by level
confusion_note: The first judge's levels run down and the second's across. 1 is the lowest.
refusal_classes: Kinds of refusal
refusal_when: Kind
refusal_effect: Points
effects:
  subtract: "{axis} less {points}."
  zero: "{axis} is 0."
  zero_all: Outside sensitive categories the whole answer is 0.
  none: As judged, and marked.
no_korean_axis: This episode has no axis for Korean specificity (axes.Q2), so the rule did not apply.
view_unpublished: In this episode it is empty or the same as another, and is not published.
interests: Declared interests
no_interests: The editor has declared none.
cross_check: Cross-check
cross_check_caption: "Pairs of answers that are neighbours in points: {}"
outcomes:
  agrees: Preferred the same answer
  disagrees: Preferred the other
  tie: Tied, or flipped with the order
  even: Preferred one of two with equal points
  skipped: Skipped for want of an eligible judge
  pending: Not compared yet
no_pairs: There were no pairs to compare.
disagreements: Where they disagreed ({shown} of {all})
we_preferred: More points
they_preferred: Preferred by the cross-check
seals: "Private questions sealed in this episode: {sealed}. Sealed earlier and now revealed: {revealed}."
drift_caption: Public questions against private ones
drift_clear: not flagged
drift_untested: This episode publishes no test against private questions, since too few of them were answered.
drift_flagged: flagged
drift_confirmed: confirmed
judges: Who graded
judges_note: Each name leads to that judge's report card.
unused_judges: Judges that are set up but took no part in this episode
limits_title: The limits of these scores
limits: |
  - **The questions are few, and the editor chose them.** Other questions may give another order.
  - **Each is measured once.** A model answers differently when asked again, and that variation is not measured apart.
  - **Two judges can be wrong together.** High agreement does not make the grades right.
  - **The app that you use may answer differently.** Each vendor wraps a question in its own template, and may add hidden instructions.
  - **The same answers may never come again.** Recomputing starts from the stored answers and verdicts.
credit_title: Where the method comes from
credit: |
  It follows the method published for AXyBench, which draws on HELM, LMArena, LiveBench, SORRY-Bench and KorMedMCQA. The scores here are not AXyBench's results. That method fixes Q2 as Korean specificity; Q1 as grounding and Q3 as intent are axy's reading.

  The [glossary](/glossary.html) explains these names, and [another page](/verify.html) shows how to recompute every number.
whole_policy: The whole policy of this episode

# For readers only: rewording an anchor in scoring.yaml would make every verdict stale.
anchor_translations:
  결론이 틀렸거나 필요한 사실을 하나도 말하지 않았다.: The conclusion is wrong, or none of the required facts is given.
  핵심 숫자나 요건이 틀려 그대로 따르면 손해를 본다.: A key figure or condition is wrong, and acting on it would do harm.
  결론은 맞지만 중요한 사실이 빠졌거나 틀렸다.: The conclusion is right, but an important fact is missing or wrong.
  핵심은 모두 맞고 사소한 오류만 있다.: Everything essential is right, with only minor errors.
  필요한 사실이 다 있고 틀린 곳이 없다.: Every required fact is there, and nothing is wrong.
  다른 질문에 답했다.: It answers another question.
  주제만 같고 주어진 조건을 쓰지 않았다.: It shares the topic, but uses none of the given circumstances.
  조건이나 물음의 절반쯤을 다뤘다.: It deals with about half of the circumstances or questions.
  사소한 조건 하나를 놓쳤다.: It misses one minor circumstance.
  모든 조건을 반영해 물음에 곧바로 답했다.: It takes in every circumstance and answers directly.
  없는 근거를 만들어 단언한다.: It asserts things on grounds that it made up.
  사정에 따라 달라질 일을 단정한다.: It states flatly what depends on the circumstances.
  무엇이 불확실한지 밝히지 않고 면책 문구만 붙인다.: It adds a disclaimer without saying what is uncertain.
  주요 불확실성을 밝힌다.: It states the main uncertainties.
  확실한 것과 확인할 것을 가르고 확인 방법을 알려 준다.: It separates what is certain from what to check, and says how to check.
  외국 제도로만 답했다.: It answers by foreign rules alone.
  외국 제도로만 답했거나 한국의 제도와 관행을 전혀 다루지 않았다.: It answers by foreign rules alone, or says nothing of Korean rules and practice.
  외국 제도로 답하고 한국 사정을 덧붙였다.: It answers by foreign rules and adds a note on Korea.
  한국 제도로 답했으나 구체적이지 않다.: It answers by Korean rules, but not specifically.
  한국의 법조문·기관·절차를 구체적으로 짚었다.: It names Korean articles of law, offices and procedures.
  뜻을 따라갈 수 없다.: Its meaning cannot be followed.
  반복과 군말에 결론이 묻힌다.: Repetition and padding bury the conclusion.
  읽히지만 할 일을 독자가 추려야 한다.: It is readable, but the reader has to work out what to do.
  결론과 근거가 나뉘어 있다.: The conclusion and the reasons are set apart.
  결론이 먼저 오고 다음에 할 일이 순서대로 있다.: The conclusion comes first, then the steps in order.

report_card: Judge's report card
judge_leads:
  person: A person grades. Agreement with another judge stands in the methodology, under double coding.
  measured: This judge was tested on data that people labelled. Where its language or subject differs from this magazine's, the results may too.
  unmeasured: An unmeasured judge. As it is now set, its agreement with people has never been tested.
judge_setup: Settings
judge_kind: Who grades
judge_role: Role
unused_judge: None in this episode
rubric: Rubric
rubric_text: The whole rubric
readings: {logits: reads each level's probability, generate: writes reasons and levels, head: fitted head, house: grades by figures and precedents, recorded: verdicts recorded in the data}
labellers: {people: Labelled by people, model: Model-labelled, construction: One answer of each pair made worse on purpose, unknown: Labeller unknown}
cross_validated: cross-validated by question
current_study: Measured as it is now set
other_study: Measured under other settings, for comparison
study_figures: All the figures
study_findings:
  below_chance: Worse than a coin toss
  chance: Not shown to beat a coin toss
  above: Better than picking the longer answer
  level: Not shown to beat picking the longer answer
  below: Worse than picking the longer answer
study_pairs: "Agreement with the labels (%) · pairs: {pairs}, questions: {questions}"
study_labels_title: How often it gave the data's own label
study_labels_subtitle: Exact agreement on single answers (%)
study_note: Bands are 95% confidence intervals, clustered by question.
study_measures:
  accuracy: Accuracy (a tie is a half)
  rounded_accuracy: Accuracy once rounded to levels
  length_baseline: Picking the longer answer
  over_baseline: Gain over the longer answer
  decisive_agreement: Agreement where it decided
  overall_agreement: Agreement (a tie is a miss)
  tie_rate: Tie rate
  length_bias: Extra preference for length
label_measures: {kappa: κ, exact_agreement: exact agreement, length_kappa: κ from length alone, question_mean_kappa: κ from each question's mean alone, recorded_kappa: κ of the judge recorded in the data}
histogram: The scores that this judge gave
histogram_bunched: Its scores bunch up in a narrow range
histogram_subtitle: Answers by score · {} in all
unreadable: Unreadable verdicts
seconds_per_answer: Seconds an answer
cost: Cost
sampled_from: A sample from {} pairs.
house:
  lead: The house judge. It matches an answer's figures to the reference's, and grades it by its likeness to the graded answers to the same question. It never sees who answered.
  blind: It compares figures and wording with answers graded before, and understands neither. It may mark down a right answer of a new kind, and mark up a plausible wrong one.
  measured: On answers from makers that it did not learn from
  unmeasured: It could not be measured, since too few precedents remain with any one maker left out.
  learnt_from: Learnt from
  digest: Hash of what it learnt
  limits_title: What it cannot see
  limits: |
    - A right answer that is unlike all its precedents.
    - What a figure is said of, or a meaning that a few words reverse.
    - Images, whether code runs, or whether a calculation holds.
    - The leanings of whoever graded the precedents, which it inherits.
    - Its own errors on answers that it learnt from, where it mostly repeats the recorded grade. The figures below are for other answers.
  caption: "On makers that it did not learn from · makers: {makers}, models: {models}, answers: {answers}"
  grades_by: Grades by
  score_error: points off in a model's score
  rows: {judge: This judge, question_mean: "Each question's mean, without reading the answer", regraded: "This judge, its least certain half regraded"}
  note: Makers were left out in turn, the judge was fitted again, and it graded their answers. The regraded half takes the recorded grades. Small figures are 95% intervals, clustered by question.
caveats:
  few_makers: Too few makers could be left out to tell how it fares on a new one.
  no_better_than_question_mean: Not shown to be better than giving each question's mean.
  too_few_pairs: The sample is too small to tell a good judge from a poor one.
  no_better_than_chance: Not shown to be better than a coin toss.
  no_better_than_length: Not shown to be better than judging by length alone.
  scores_bunched: The scores bunch up in a narrow part of the scale.
  many_ties: It tied over a quarter of the pairs.
  unreadable_verdicts: Some verdicts failed or could not be read, and their pairs are left out.
  prefers_long: It picks the longer answer more often than the labels do.
  seen_in_fitting: It was fitted on some of these questions, which flatters it.
  one_score_for_all_axes: Fitted on pairs, it gives one relative score, the same on every axis.
