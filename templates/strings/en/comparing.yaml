# New models, comparing, and earlier episodes.
new: New
points: Points
editor: the editor
editors_reason: "The editor's reason:"

# Earlier episodes
to_latest: This is an earlier episode. See the latest
same_since: The same answer and grade from {first} to {last}.
model_printed_in: Its answers and grades stay the same up to {}. See its axes and all its answers
question_printed_in: See who got which fact wrong, and the full answers, in {}

# Questions
grid_title: Who got which fact wrong
by_model: Results by model
fact: Fact
grid_marks: {stated: right, wrong: wrong, missing: missing}
grid_marks_note: as the judge marked it.
grid_counts_note: “2/3” means that the answer has two of that fact's three figures.
text_match_note: Figures are a text match, not a judgment of right and wrong.
figures_found: As in the reference
figures_missed: Not in the answer
figures_title: Figures against the reference
unmarked: unmarked
marks_note: As the judge marked them. The marks earn no points of their own.
local_marks_note: They join a local model's yes or no to a text match, which can overlook a wrong fact.
figures_other: Other figures
to_marking: See the grade
back_to_grid: Back to the table
other_answers_linked: For the other answers, choose a name in the table.
earlier_models: Models of earlier episodes on this question
previous_model: Previous model
next_model: Next model

# New models
new_models: New
untitled_launch: We asked {name}, a new model, {questions} questions
untitled_launches: We asked {models} new models {questions} questions
more_new_models: "Also new:"
relations: {beats: Beats, ties: Tied with, beaten-by: Beaten by}
and_more: and {} more
other_board_note: It reads no images, so it is compared on the board of the questions that it can take.
left_out: "Left out of this board, since they read no images:"
slide_note: Bands are {}% confidence intervals.
video: Watch the video
what_changed: What changed
scores_moved: "Some scores differ from the last episode's. Why:"
to_moves: See what moved
moves_title: Scores that moved
moves_note: The last episode's scores are as it was first released.
causes: {questions: the questions changed, weights: weights or rules changed, answers: it was asked again, grades: it was graded again, correction: a grade was corrected}

# A model's history and cost
history: History
to_history: History, cost and missed facts
results_in: Its results in {}
predecessor: Predecessor
successor: Successor
total: In all
by_episode: By episode
history_note: A rank moves as other models come and go, even if the score does not.
missed_facts: Facts that it missed
right_fact: "The fact:"
fact_totals: {stated: Facts right, wrong: Facts wrong, missing: Facts missing}
fact_totals_caption: Required facts, counted ({})
answer_cost: Cost of an answer
wait: Wait for an answer
cost_short: Cost ($)
wait_short: Wait (s)
seconds_unit: " s"
cost_and_wait: Cost and speed
usage_note: The cost is a mean and the wait a median, at the prices and on the servers of the day.
no_usage: No cost or wait was recorded.
cost_and_score: Score against cost
cost_title: The top left is cheaper and scores higher
cost_subtitle: "{name} · score against the mean cost of an answer · {models} models"
cost_note: Each step to the right costs ten times as much. Named are the new models, and those that outscore every cheaper one. A small gap in score may be a tie.
cost_caption: Models with a recorded cost, the cheapest first

# Head to head
head_to_head: Head to head
featured_pairs: This episode's pairs
choose_pair: Compare with another model
choose_two: Compare any two models
compare_lead: Choose two models to see their gap, their axes and both answers side by side.
compare_needs_script: Choosing a pair needs JavaScript. The pairs below do not.
sides: {a: Model, b: Rival}
choose_model: Choose
no_shared_board: No board has both of these models.
ahead: is ahead
pair_tied: Too close to call
pair_leader: "{} is ahead"
gap: Gap
tally: "{wins} won, {even} even, {losses} lost"
gap_note: "Compared on “{board}”, where both have a score. The gap and the tally are from the side of {name}."
gap_by_thread: In the gap, a question and its follow-ups count as one.
questions_needed: If the gap held, about {} more questions would separate them.
too_close: The gap is so small that more questions would hardly separate them.
retired_rival: The answers and grades of {name} are those of {episode}.
pair_radar_title: They differ most on {}
pair_radar_even: They are level on every axis
pair_radar_subtitle: "Percent of each axis. Solid: {}. Dashed: {}"
pair_caption: On the questions where both have a score
to_both_answers: Read both answers side by side
by_question: Question by question
by_question_note: The widest gaps come first.
answer_of: The answer of {}
to_question: See the question and its reference
