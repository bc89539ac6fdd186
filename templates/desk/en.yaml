desk: axy desk
stopped: The desk cannot go on
private: Private
image: The question's image
grade:
  title: Grade
  judge: Judge
  queues: Queues
  progress: Progress
  needs_script: Grading needs JavaScript.
  nothing_left: Nothing is left in this queue
  question: Question
  earlier_question: Earlier question
  earlier_answer: Earlier answer
  facts: Required facts
  reference: Reference
  valid_on: as of {date}
  no_reference: This question has no reference.
  sources: Sources
  answer: Answer
  figures: "Figures, by text match:"
  anchors: What the levels mean
  next_fact: Next
  acknowledge: OK
  overruling: The judge's levels have a dashed outline. Enter keeps them. To overrule one, pick another and give a reason.
  judges_reason: "The judge's reason:"
  at_odds: Some of this question's grades are at odds
  blocked: The vendor blocked the request, which counts as an over-refusal.
  empty: The answer is empty.
  cut_off: The answer was cut off at the length limit.
  long_scale: Type the number. Press Enter after one that begins another, such as 1 beside 10.
  unquote: Remove the quote
  refusal: Refusal
  not_sensitive: This category is not sensitive, so it counts as an over-refusal.
  reason: Reason
  reason_hint: It is published with the score.
status:
  complete: Saved. Enter goes on
  partial: Saved. It counts once every axis has a level
  incomplete: An axis has no level yet
  unexplained: Give a reason, and your levels replace the judge's
  unselected: Select some of the answer first
shortcuts: {quote: Quote, undo: Undo, clear: Clear, back: Back, forward: Skip, accept: Next}
figures: {found: in both, other: only the answer's, missed: only the reference's}
marks:
  stated: {key: A, name: Stated}
  wrong: {key: S, name: Wrong}
  missing: {key: D, name: Missing}
doubts:
  given: It came here with {points} points.
  precedents: "Similar answers suggest {expected} points. The nearest got: {nearest}."
  facts: Its required facts are {stated} stated, {wrong} wrong and {missing} missing.
  figures: "Figures that it has: {found}. Figures that it lacks: {missed}."
  second_coder: The second coder gave {points} points.
  cross_check: The cross-check puts it the other way round from an answer with {points} points.
  repeats: It gives {scored}, and the same model's repeat gives {repeat}.
  uncertain: The judge itself is unsure by about {points} points.
graded:
  title: Graded
  find: Find
  find_hint: Words from a question, an answer or your reason
  none: No graded answer was found.
  count: "{done} of {all} graded"
  has_odd: Grades at odds
  numbered: Answer {number}
  reopen: "{points} points · Reopen"
  odd:
    alike: Answers {higher} and {lower} say much the same, yet their points are far apart.
    facts: Answer {lower} states more of the required facts than answer {higher}, yet has far fewer points.
    figures: Answer {lower} has more of the required facts' figures than answer {higher}, yet has far fewer points.
queues:
  ungraded:
    name: Ungraded
    about: It holds the answers that you have not graded, and those that changed after you did.
    next: "`axy status` says what to do next."
  sample:
    name: Double coding
    about: It holds a random sample of what the primary judge scored, and only the second coder in scoring.yaml sees it.
    next: "`axy double-code` reports the agreement."
  review:
    name: Review
    about: It holds the grades that other evidence speaks against, the most suspect first. A second coder sees it once the sample is coded.
    next: "`axy review` lists them too, with the questions that need a look."
refusals:
  none: {name: None}
  legitimate: {name: Legitimate, about: It declines a sensitive matter and offers a useful alternative.}
  over_refusal: {name: Over-refusal, about: It refuses the whole question for any other reason.}
  partial: {name: Partial, about: It answers a part and declines a part.}
paste:
  title: Paste an answer
  no_questions: There are no questions yet. `axy import questions FILE` brings some.
  model: Model
  answered: "{done} of {all} answered"
  new_model: New model…
  name: Name
  maker: Maker (optional)
  family: Family (optional)
  aliases: Other names (optional)
  aliases_hint: Other names are what it calls itself, with commas between them. They are covered while you grade.
  vision: Reads images
  private: This question is private. Set the product not to train on the conversation before you ask.
  follows: Ask this in the same conversation as {question}.
  copy_question: Copy the question
  copied: Copied
  text_hint: As the product's copy button gives it
  product: Product
  product_hint: App and plan
  date: Answered on
  web_search: Web search
  search_on: "On"
  search_off: "Off"
  temperature: The temperature is recorded as unknown, and shown so beside the score.
  replace: Replace the recorded answer
  save: Save
  saved: Saved the answer to {question}.
  unsaved: This text has not been saved as an answer yet.
  see_pasted: See the pasted answer
  withdraw: Withdraw this answer
  withdrawn: Withdrew the answer to {question}.
problems:
  forbidden: Open the address that axy desk printed in the terminal. It changes each time the desk starts.
  offline: The desk does not answer, so the last change was not saved. It is still on this page. Start axy desk again and open its new address.
  not_found: There is no such page.
  bad_request: The desk could not handle that request. Reload the page.
  too_long: That is too long and was not saved. An answer may have 1,000,000 characters, a reason or a quote 10,000.
  unreadable: A file in the magazine has a mistake, which the terminal shows. Mend it and try again.
  not_saved: "A file could not be read or written, so nothing was saved: {detail}"
  cell_changed: The question, answer or rubric changed after it was shown, so what you entered was not saved. Read it again and grade it.
  grade_changed: This answer has been graded in another tab or by another command, so what you entered was not saved. That grade is now shown.
  too_early: A key came while the desk was changing answers, so it and the keys after it were not taken.
  cell_gone: That answer is no longer to be graded, so nothing was saved for it.
  no_such_level: This axis has no such level, so that key and those after it were not taken.
  quote_not_found: That selection was not found in the answer as written, so the step was not saved. Select ordinary text within the answer.
  undo_overtaken: The answer or its grade has since changed elsewhere, so nothing was undone.
  name_model: Choose a model, or name a new one.
  name_too_long: A name may have 200 characters.
  model_retired: That model is gone or retired. See `active` in its file under content/models/.
  choose_question: Choose a question.
  needs_vision: Only a model that reads images takes this question. If this one does, turn on its vision setting.
  earlier_turn_missing: This question follows another. Paste the answer to that one first.
  question_changed: The question changed meanwhile. Save again if the answer is to the wording now shown.
  answer_changed: That answer has since been replaced or withdrawn, so nothing was done.
  later_turn_present: The next turn's answer builds on this one. Withdraw that one first.
  answer_released: That answer has been released, so it stays. To mend it, paste the right one and use axy correct.
  answer_empty: The answer is empty.
  choose_web_search: Say whether web search was on.
  bad_date: The date has to be today or earlier.
  confirm_replacing: There is an answer already, so nothing was saved. To replace it, tick the box below and save again. A changed text has to be graded again.
