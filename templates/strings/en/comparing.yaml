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
previous_model: Previous model
next_model: Next model
