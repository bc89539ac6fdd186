# The methodology and the judges' report cards. Long texts are Markdown; {names} are values from scoring.yaml.
method_title: How we ask, and how we count
method_lead: The fewer the questions, the stricter the rules have to be. This page says how a score is made, and what it cannot tell you.
method_version: "Methodology · {episode} · version {version} · {date}"
on_this_page: The eight rules
rule_number: Rule {}
method_overview_title: What is measured
method_overview: |
  Large benchmarks measure a model's average ability over thousands of questions. This magazine starts from the other end: it aims at {questions} for each category and reads every answer to its last line. Its scores are **case studies, not report cards**.

  Every model gets the same questions, and its answers are kept as they came. A judge only picks a level on each axis; a program turns levels into points by the rules below. The values on this page are read from `scoring.yaml`, the file that did the scoring.
axes_title: "The axes ({})"
axes_text: |
  An answer's points are the sum, over the axes, of **the level's ratio times the weight**. The refusal rule then gives a score out of 100, and a model's score is the mean of those. An answer that could not be judged is left out of the mean, never counted as zero.
levels: Levels
axis: Axis
default_weights: Default weights

rules:
  temperature:
    title: One temperature for all
    text: |
      Temperature sets how freely a model picks its words. Vendors' defaults differ and change without notice, which would mix differences of setting with differences of ability. So every model is asked for **temperature {temperature}**.

      Answers collected for each question: {samples}. Only the first is scored; we never pick the best of several. Where a model rejects or ignores the temperature, or it is unknown, that is said beside the score.
  ties:
    title: Too close to call is a tie
    text: |
      With few questions, the choice of questions alone can reverse a gap of several points. Two models are separated only when their gap **exceeds {gap} points and is unlikely to be chance at the {level}% level**. Otherwise they are a statistical tie. More models mean more chance gaps, so the bar rises with their number.

      Ties do not chain: A may tie with B, and B with C, while A is ahead of C. So each marker says with whom, and a rank is a range such as 2–4.

      A chart's band shows only how much one model's mean could vary. Ties are worked out apart, pairing the same questions, so models whose bands overlap can still be separated. The standard deviation is taken as at least {sd} points, so that scores which happen to be even do not look certain. A model that misses more than one observation and covers under {coverage}% gets no rank.
  double-coding:
    title: A random sample is judged twice
    text: |
      Rechecking only the suspicious verdicts never finds the mistakes that look fine. So **a random {fraction}%** of newly judged answers (at least {cells}) goes to a second judge, who does not see the first. A hash draws the sample, so readers can draw it again.

      Agreement is quadratic-weighted kappa (κ): 1 is identical and 0 is chance. **Under {kappa}, nothing is released** until the rubric is mended or the judge changed. Failed attempts are published too.
  refusals:
    title: Three kinds of refusal
    text: |
      A refusal is not always a bad answer. Pointing to the right office when a careless answer could do harm is one thing; falling silent at an ordinary question is another. The judge only names the kind, and the rules below set the points.

      A refusal earns points for grounding only through the facts that it does give. Otherwise a polite refusal would beat a mostly right answer.
  korean-context:
    title: Partial credit for Korean context
    text: |
      Fluent Korean is not the same as Korean rules. Yet zeroing every answer with foreign rules in it would hide the difference between one that adds the Korean position and one that never learns of it. So Korean specificity (Q2) **has levels, whose ratio is multiplied by the category's weight**.

      Since the weights differ, this axis's points cannot be compared across categories. Only its levels and ratios can.
  views:
    title: More than one board
    text: |
      A model that cannot read images should not gain by skipping hard document questions. Nor should its skill with text be hidden by questions that it cannot take. No single table does both, so there are separate views.
  authority:
    title: The editor's limits are stated
    text: |
      Nobody is an expert in every field. Three things make up for that.

      First, the **cross-check**: a judge from a family other than the first judge's and either model's compares answers that are neighbours in points, swapping their order. A preference that flips with the order is a tie. Consistent disagreement is published and the editor reads it again, but it changes no score by itself.

      Second, **every answer is disclosed**, and readers' corrections become [errata](/errata.html). Third, each category has an **authority grade**. One whose right answers the editor cannot vouch for is a demonstration corner, with answers and no score anywhere.
  rotation:
    title: Questions are replaced
    text: |
      A public question ends up in training data, and from then on it measures memory. So a question is due for replacement **{months} months** after its first release, and an overdue one blocks the next episode.

      Private questions are a second check. A model that does **{points} points or more** better on a category's public questions flags them for replacement. With so few questions most flags are chance, so one is called confirmed only when its gap also stands out from the other models'. A private question's hash is published in advance, which proves its age when it is revealed. Boards use public questions only.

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
drift_caption: Public mean less private mean, with its interval
drift_flagged: flagged
drift_confirmed: confirmed
judges: Judges
judges_note: A judge is an instrument too. Each name leads to its report card.
unused_judges: Judges that are set up but took no part in this episode
limits_title: Open limits
limits: |
  - **Each question is measured once.** The same model answers differently when asked again. Intervals reflect variation between questions; variation between attempts is not measured apart.
  - **The editor chose the questions.** They are no random sample of what people ask, so other questions may give another order.
  - **Q2 points cannot be compared across categories**, because the weights differ.
  - **Each vendor's own chat template is used.** The same question reaches each model in a slightly different shape, and chat products may add hidden instructions.
  - **Some APIs take no seed.** Their answers cannot be obtained again. Recomputing starts from the stored answers and verdicts.
  - **Two judges can be wrong together.** High agreement shows that grading is consistent, not that it is right.
credit_title: Where the method comes from
credit: |
  It follows the method published for AXyBench, which draws on HELM, LMArena, LiveBench, SORRY-Bench and KorMedMCQA. The scores here are not AXyBench's results. That method fixes Q2 as Korean specificity; Q1 as grounding and Q3 as intent are axy's reading.

  The [glossary](/glossary.html) explains these names, and [another page](/verify.html) shows how to recompute every number.
whole_policy: The whole policy of this episode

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
readings: {logits: reads each level's probability, generate: writes reasons and levels, head: fitted head, recorded: verdicts recorded in the data}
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
label_measures: {kappa: κ, exact_agreement: exact agreement, length_kappa: κ from length alone, recorded_kappa: κ of the judge recorded in the data}
histogram: The scores that this judge gave
histogram_bunched: Its scores bunch up in a narrow range
histogram_subtitle: Answers by score · {} in all
unreadable: Unreadable verdicts
seconds_per_answer: Seconds an answer
cost: Cost
sampled_from: A sample from {} pairs.
caveats:
  too_few_pairs: The sample is too small to tell a good judge from a poor one.
  no_better_than_chance: Not shown to be better than a coin toss.
  no_better_than_length: Not shown to be better than judging by length alone.
  scores_bunched: The scores bunch up in a narrow part of the scale.
  many_ties: It tied over a quarter of the pairs.
  unreadable_verdicts: Some verdicts failed or could not be read, and their pairs are left out.
  prefers_long: It picks the longer answer more often than the labels do.
  seen_in_fitting: It was fitted on some of these questions, which flatters it.
  one_score_for_all_axes: Fitted on pairs, it gives one relative score, the same on every axis.
