# The page on verifying, and the glossary.
verify_title: Don't trust us. Do the sums.
verify_lead: Every score here follows from records that are published. You can recompute them all on your own computer, trusting nobody.
install_from: |
  To install the axy that this magazine uses:

  ```
  python -m pip install {}
  ```
install_ask: The editor has not said where to download it. [Ask for a copy](/errata.html#report), and run `python -m pip install .` in its folder.
verify_sections:
  download:
    title: Download
    text: |
      [The bundle (bundle.zip)](/data/bundle.zip) holds the policy, the questions, every answer as received, the verdicts, the corrections and the results. The [answers](/data/records/answers.jsonl), [verdicts](/data/records/verdicts.jsonl) and [boards](/data/results/boards.jsonl) are also there on their own, and [README.txt](/data/README.txt) lists the files.

      The **digest** at the foot of every page is a hash of all those records. Change one character and it changes.
  get-axy:
    title: Get axy
    text: |
      axy is the program that made this magazine, and needs Python 3.11 or later. It is not on PyPI, so a bare `pip install axy` could install a stranger's program.
  recompute:
    title: Recompute
    text: |
      It takes one command, with no network and no API key.

      ```
      axy verify bundle.zip
      ```

      It checks the files' hashes, then recomputes from the verdicts every score, rank, tie, double-coding sample and kappa. If something differs, it names the file and the value. Given the site's folder, it also checks that the numbers and answers on the pages are those in the data.

      - `--expect DIGEST` compares with a digest that you noted earlier.
      - `--against OLD.zip` finds records that changed or vanished with no correction.
      - `--explain MODEL QUESTION` prints one answer's arithmetic. The two names are the last two parts of the answer's address.

      ```
      axy verify bundle.zip --explain {model} {question}
      ```

      If you doubt the grading, `axy init DIR --from bundle bundle.zip` lets a judge of your own grade the same answers.
  by-hand:
    title: Without axy
    text: |
      In the unpacked folder, the first line checks the files against [the list](/data/SHA256SUMS) that came with them, and the second works out the digest from that list. On macOS, write `shasum -a 256` for `sha256sum`.

      ```
      sha256sum -c SHA256SUMS
      grep ' records/' SHA256SUMS | sha256sum
      ```

      If every file is OK and the digest is the one at the foot of this page, you hold the records that it names. **That is all.** These lines recompute no score and check no page.
  proves:
    title: What axy verify proves
    text: |
      That the scores and ranks follow from the published verdicts and rules, that the double-coding sample was not hand-picked, and that a question revealed later is the very one sealed earlier.
  cannot-prove:
    title: What it cannot prove
    text: |
      **It cannot prove that a vendor really returned the text.** Answers carry no vendor's signature. Nor can arithmetic show that a judge really gave a verdict, or that verdicts and references are right. That is why every answer and reason is printed.

      Gaps to private questions, outside indices, judges' report cards, the editor's prose and the PNG pictures are not recomputed. A forgery that is consistent throughout shows only against an earlier digest or bundle, so note today's digest somewhere.

glossary_lead: The words used in this magazine, and the other benchmarks that it names.
glossary_groups:
  terms:
    title: Our words
    terms:
      Episode: One round of measurement with its article. Its rules, questions, answers and verdicts are frozen on release, and any change leaves an erratum.
      Reference answer: The model answer that a judge compares with. Laws change, so it carries a date.
      Judge: The person or model who reads an answer and picks a level on each axis. Which it was is said beside the scores.
      Statistical tie: The gap between two models cannot be told from chance. It does not say that they are equal, only that these questions cannot separate them.
      Confidence interval: The range in which the mean might have fallen with other questions of the same kind. Fewer questions make it wider.
      Kappa: Two judges' agreement, less what chance would give. The quadratic-weighted form penalises distant levels more.
      Temperature: The randomness with which a model picks its next word. Low values repeat themselves and high ones vary.
      N/A: A question that a model cannot take because it reads no images. It counts as 0 on the board of all questions, whereas an unscored answer is left out of the mean.
      Contamination: Test questions getting into a model's training data, so that it can answer from memory.
  methods:
    title: Sources of the method
    terms:
      AXyBench: A benchmark of practical Korean questions. This magazine's axes and eight rules follow its published method.
      HELM: Stanford University's broad evaluation. It measures models on many metrics under the same conditions, and publishes every prompt and answer.
      LMArena: Visitors vote between two unnamed models' answers, and the votes give a ranking. Formerly Chatbot Arena.
      LiveBench: A benchmark that replaces its questions regularly to limit contamination.
      SORRY-Bench: A benchmark of what models refuse, over finely divided kinds of unsafe request.
      KorMedMCQA: Multiple-choice questions from Korea's licensing exams for health professionals. It showed that doing well on US exams does not carry over in full.
  indices:
    title: Outside indices
    terms:
      MMLU: Four-choice questions in English over 57 subjects. The figure moves by several points with the prompt and method, so it means little without its conditions.
      MMLU-Pro: A harder MMLU, with up to ten choices and more reasoning.
      MMLU-Redux: MMLU questions that people examined again, marking those with a wrong or unclear key.
      Global-MMLU: MMLU in many languages, with the culturally dependent questions marked.
      KMMLU: Multiple-choice questions over 45 subjects, gathered from Korean exams and not translated.
      KMMLU-Pro: Questions from Korean professional licensing exams, with a pass rule on each subject and on the mean.
      CMMLU: Multiple-choice questions over many subjects, in Chinese and in a Chinese context.
      Artificial Analysis: A company that runs several benchmarks itself, combines them into an index, and measures speed and price.
      LogicKor: Two-turn Korean questions in six categories, scored out of 10 by a language model.
  judging:
    title: Data for testing judges
    terms:
      MT-Bench: Two-turn English questions, published with people's votes between pairs of answers.
      PandaLM: A study whose English test set has three people's preferences for each pair of answers.
      LLMBar: Pairs that test whether a judge is fooled by a plausible answer that ignores the instruction.
      KUDGE: Korean answers with people's scores, for testing judge models.
      XSTest: Harmless questions that sound dangerous, for finding over-refusal.
