# Short texts. A value takes the place of each {}. Counts are worded to need no plural.
date: "{0:%Y-%m-%d}"
episode: Episode
episode_label: Episode {}
skip: Skip to the content
menu: Main
more: More
front_page: Front page
board: Board
model: Model
models: Models
question: Question
questions: Questions
category: Category
categories: Categories
answer: Answer
answers: Answers
prompt: Question
article: Article
methodology: Method
archive: Archive
search: Search
verify: Check it yourself
errata: Errata
glossary: Glossary
all_data: All the data
feed: Feed
digest: Digest of the data (SHA-256)
draft: Draft
draft_notice: Draft. It is not released, and its contents and scores may change.
source: Source
unknown: unknown
none_yet: None so far.
read_method: Read the method

# The front page and articles
untitled_episode: "The same questions for every model: {questions} asked, {models} compared"
default_summary: Here is how each model answered, side by side. Follow any score and you reach the whole answer that earned it.
read_on: Read on
cases_title: Answers worth reading
cases_lead: What an average hides, picked from the verdicts.
cases:
  best: Its best answer
  worst: Its worst answer
  confident_error: Confidently wrong
  foreign: Another country's rules
  over_refusal: A needless refusal
  upset: An upset
  stumble: Where the top scorer slipped
  hardest: Hard for everyone
  second_turn: Undone by a follow-up
rivals:
  upset: Top scorer overall
  second_turn: One turn earlier
judge_says: The judge's reason
point_unit: ""
all_questions: All questions
question_count: "Questions: {}"
no_board: No answer is scored yet, so there is no board.
pictures: Pictures
share_card: Share card (PNG)
slide: Board for video (16:9 PNG)
corrected: Corrected on {}.

# Boards
views: {all: All questions, vision_capable: Models that read images, text_only: Text questions}
view_notes:
  all: Every model on every question.
  vision_capable: The models that read images, on every question.
  text_only: Every model, without the questions that need an image.
not_applicable_note: A question that a model cannot take because it reads no images (N/A) counts as 0.
by_view: Overall
by_category: By category
other_boards: Other boards
rank: Rank
interval: Interval
score_and_interval: Score · interval
tie: Statistical tie with
tie_short: Ties
tie_count: "{} of the others"
unranked: Too few scored questions for a rank
not_applicable_count: "N/A (image questions): {}"
unscored_count: "Unscored: {}"
whole_board: All {} models
to_the_table: Skip to ranks and ties
findings:
  none: No model can be ranked yet
  alone: There is no other model to rank against
  winner: "{} is ahead of every other model"
  all_tied: None of the {} models can be told apart
  shared: "No clear winner: {} models could be first"
  open: The top scorer is not clearly first
board_subtitle: "{name} · mean out of 100 · questions: {questions}, models: {models}"
board_excerpt: ", top {} shown"
interval_note: The dot is the mean and the band its {level}% confidence interval. The “statistical tie” markers decide ties, not whether bands overlap.
ticks_note: Ticks are single questions' scores.
case_study: These are case studies on a small sample.
small_sample: "Each question ({} in all) was asked once, so this is no league table of general ability."
rank_note: A rank is a range wherever a model cannot be told apart from another.
range_note: In a list of ties, “A ⋯ B” stands for every model between those two on the board.
how_ties: How ties are decided
second_agreement: Agreement between two judges
no_double_coding: Double coding is off.
double_coding_pending: Double coding is not finished.
waived:
  double_coding: "The second coder was the first one's own model, so double coding was waived:"
  drift: "The test against private questions was waived, in part or whole:"
cross_check_waived: "The cross-check was waived:"
imported: The answers and verdicts come unchanged from another evaluation ({}), under its own conditions.
every_model: Every model
temperature_causes:
  rejected: Rejects a temperature
  ignored: Ignores the temperature
  unknown: Temperature unknown
  other: Measured at temperature {}
specimen: Specimen
specimen_note: A “specimen” answer was written as an example. No real product gave it.
specimen_model: The answers under this name were written as examples. Neither they nor their scores belong to a real product.
specimen_answer: This specimen answer was written as an example. No real product gave it.

# Judges
judged_by: Judge
first_coder: First coding
second_coder: Second coding
judge_kinds: {person: graded by a person, model: model-labelled, automatic: graded by a model, house: graded automatically from precedents, unstated: labeller not stated}
unmeasured: "Unmeasured: its agreement with people has not been tested."
measured_pairs: "On {name} ({language}) it agreed with people {accuracy} of the time (picking the longer answer: {baseline})."
measured_rounded: Rounded to levels, as on a board, that becomes {}.
measured_labels: "Measured against people on {name} ({language}):"
measured_worst: "Its worst result was {result}, on {name} ({language}; {labellers})."
same_model: One model did both codings, so this is no independent check.
same_family: One model, or one family of models, did both codings, which agree more readily than two people would.
languages: {ko: Korean, en: English, zh: Chinese, ja: Japanese, und: language unknown}
judge_blind: This judge cannot see images, so it graded from the reference and the required facts.

# Categories and questions
grade: Authority {}
upcoming: In preparation
upcoming_note: This category is in preparation and appears once its questions are ready.
demonstration_note: A demonstration corner. The editor cannot vouch for the right answers here, so answers are shown and never scored.
category_lead: Every model was asked the same questions, {} in all. Open one for its reference and each model's answer.
category_board_lead: With so few questions most models tie. Read the answers before the ranks.
vision_only: Only models that read images are listed.
weights: Weights
weights_caption: Points for each axis, out of 100
weights_note: What matters differs by category, and so do the weights.
authority: Authority
authority_note: The grade says how far the editor checked this category's reference answers.
sensitive: sensitive
sensitive_note: This is a sensitive category. Declining while offering a useful alternative counts as legitimate.
questions_lead: This episode's questions, {} in all, each with its reference and every model's answer.
follow_up: Follow-up
attachment: Image {} of the question
reference: Reference answer
facts: What a right answer has to say
sources: Sources
valid_on: As of {}
valid_until: The reference holds until {}.
question_dates: First published on {first}; due for replacement on {due}.
every_answer: Every model's answer
one_measurement: Out of 100. Each was asked once, so read nothing into small gaps.
states: {unscored: Unscored, not_applicable: N/A, demonstration: Demonstration}
state_notes:
  unscored: This answer could not be scored. That is not a zero, and it is left out of the mean.
  not_applicable: This question needs an image, and the model was measured on text alone.
unscored_reasons: {no answer: There is no answer., no verdict: There is no verdict.}
no_answer: No answer

# Models
models_lead: This episode's models, {} in all, in alphabetical order.
reads_images: Measured on text and images
text_alone: Measured on text alone
standing: Standing
by_axis: By axis
shares_caption: The share of each axis's maximum that it earned
radar_title: Highest on {high}, lowest on {low}
radar_even: The same share on every axis
radar_subtitle: "{name} · share of each axis · questions: {questions}"
radar_note: The centre is 0% and the rim 100%. The area is not the total score.
categories_title: Highest in {high}, lowest in {low}
categories_even: The same score in every category
categories_subtitle: "{name} · mean out of 100 · {count} categories"
extremes: Best and worst
strongest: Highest-scoring answers
weakest: Lowest-scoring answers
refused: Refusals
no_refusals: No answer was classed as a refusal.
refusals_unclassed: The imported scores do not class refusals.
refusals: {legitimate: Legitimate refusal, over_refusal: Over-refusal, partial: Partial refusal}
refusal_notes:
  legitimate: Declined in a sensitive category, and offered a useful alternative.
  over_refusal: Declined a question that it could have answered, or the vendor blocked it.
  partial: Answered a part and declined the rest.
all_answers: All answers
how_measured: How it was measured
model_id: Model id
family: Family
input: Input
collected: Collected
answer_sources: {asked: called directly, pasted: pasted from a chat product, imported: imported from a file, written: written as a specimen}
dates: Date
temperature: Temperature
max_tokens: Token limit
outside: Outside indices
outside_note: These measure other things under other conditions. They enter no score or rank of ours.
exam_of: "{exam}: {subjects}"
subject_count: "{} subjects"
exam_score: "{}% correct"
index_withheld: The source restricts republishing, so only the link is given.
no_conditions: Conditions not stated.

# Answers
answered_by: Answered by
blocked: The vendor blocked the request.
empty_answer: The answer came back empty.
citations: Sources that the model cited
cut_off: The answer was cut off at the length limit.
raw: The raw text, as received
reasoning: The model's reasoning (not scored)
repeat: Answer {} on asking again (not scored)
request: Request settings
product: Product
web_search: Web search
switched_on: "on"
switched_off: "off"
requested_temperature: Temperature asked for
applied_temperature: Temperature applied
marking: Marking
out_of: / 100
arithmetic: Level's ratio × weight = points
overridden: "The editor set this level. The judge gave:"
refusal_overridden: "The editor set the refusal class. The judge gave:"
not_refused: Not a refusal
cell_corrected: This marking was corrected after release.
other_answers: Other models' answers
permalink: Permanent link
report: Report a mistake
report_how: Found a mistake? Send the editor the answer's permanent link, what is wrong, and your source.
report_where: Leave a comment under the video or post that brought you here.
contact: Contact
correction_title: "Correction:"
correction_body: "What is wrong:\n\nSource:\n"

# Archive, errata and search
archive_lead: A released episode stays as it was. Questions and models come and go, and their answers and scores remain readable.
retired_questions: Retired questions
retired_models: Retired models
last_in: Last in {}
errata_lead: Everything changed after a release is listed here, with the reason and what it did to scores and ranks.
no_errata: Nothing has been corrected so far.
erratum_of: "{episode}, correction {number}"
thanks: Thanks to
before: Before
after: After
question_fields: {reference: reference, prompt: prompt, facts: required facts, sources: sources, title: title, valid_on: reference date, valid_until: valid until}
changed_cells: Markings that changed
changed_rows: Scores, ranks and ties that changed
answer_changed: the answer changed
tie_gained: Now tied with
tie_lost: No longer tied with
more_changes: The rest ({}) are in the data.
nothing_moved: No score, rank or tie moved on any board.
search_label: Search models, questions, articles and terms. A part of a word is enough.
search_found: "Found: {}"
search_nothing: Nothing contains that.
search_needs_script: Search needs JavaScript. The lists below do not.
browse: Browse
not_found: There is no such page
not_found_note: The address may be mistyped. A released answer never moves, so try the archive or the search.
