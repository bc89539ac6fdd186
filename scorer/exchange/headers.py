"""How people head their columns. Where a table has two spellings, the earlier one counts."""

from scorer.tables.reader import Columns

_QUESTION_ID = (
    "question id",
    "질문 ID",
    "문항 ID",
    "문제 ID",
    "질문 번호",
    "문항 번호",
    "문제 번호",
    "qid",
)
_QUESTION = (*_QUESTION_ID, "question", "질문", "문항", "문제")
_MODEL = ("모델", "model name", "모델명", "모델 이름", "model id", "모델 ID")
_DATE = ("날짜", "일자", "일시", "수집일", "답변일", "작성일", "채점일")

QUESTIONS: Columns = {
    "id": (*_QUESTION_ID, "아이디", "식별자", "번호", "no"),
    "category": ("분류", "분야", "카테고리", "범주", "영역", "주제"),
    "prompt": (
        "프롬프트",
        "질문 내용",
        "question text",
        "question",
        "질문",
        "문제",
        "문항",
        "내용",
    ),
    "title": ("제목",),
    "reference": (
        *("reference answer", "기준 답안", "모범 답안", "참고 답안", "참조 답안"),
        *("기준 답변", "모범 답변", "참고 답변", "정답", "참고", "참조", "references"),
    ),
    "facts": ("필수 사실", "핵심 사실", "사실"),
    "sources": ("source", "출처", "근거"),
    "valid_on": ("기준일", "기준 일자", "기준 날짜", "확인일", "검증일", "유효일"),
    "valid_until": ("만료일", "유효 기한"),
    "image": ("images", "이미지", "그림", "사진"),
    "private": ("비공개", "비공개 여부", "비공개 문항", "비밀", "hidden", "is private", "secret"),
    "public": ("공개", "공개 여부", "공개 범위", "is public", "visibility"),
    "follows": ("앞 질문", "이전 질문", "선행 질문"),
}
ANSWERS: Columns = {
    "model": _MODEL,
    "question": _QUESTION,
    "text": (
        *("answer", "답변", "응답", "답변 내용", "response", "output"),
        *("답안", "답", "대답", "본문", "텍스트", "내용"),
    ),
    "family": ("계열", "모델 계열", "패밀리"),
    "maker": ("제작사", "개발사", "제조사"),
    "vision": ("비전", "시각", "이미지 지원", "이미지 입력"),
    "date": _DATE,
    "temperature": ("온도", "temp"),
    "product": ("제품", "서비스"),
    "web_search": ("웹 검색",),
}
VERDICTS: Columns = {
    "code": ("코드",),
    "judge": ("채점자", "심사자", "평가자"),
    "model": _MODEL,
    "question": _QUESTION,
    "refusal": ("거절", "거부", "거절 유형", "거절 여부", "거절 분류"),
    "reason": (
        "이유",
        "사유",
        "근거",
        "채점 근거",
        "채점 이유",
        "comment",
        "코멘트",
        "메모",
        "비고",
    ),
    "date": _DATE,
}
