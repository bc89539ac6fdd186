"""Facts about the published sets: how their authors group subjects, and how people did."""

from collections.abc import Mapping
from functools import cache

from scorer.tables.reader import header_key

# On the whole test, from the papers of Hendrycks et al. (2021) and Son et al. (2024).
HUMAN_ACCURACY = {
    "MMLU": {"crowd workers": 0.345, "experts (estimated)": 0.898},
    "KMMLU": {"test takers": 0.626},
}

_MMLU = {
    "STEM": """abstract_algebra astronomy college_biology college_chemistry college_computer_science
        college_mathematics college_physics computer_security conceptual_physics
        electrical_engineering elementary_mathematics high_school_biology high_school_chemistry
        high_school_computer_science high_school_mathematics high_school_physics
        high_school_statistics machine_learning""",
    "Humanities": """formal_logic high_school_european_history high_school_us_history
        high_school_world_history international_law jurisprudence logical_fallacies moral_disputes
        moral_scenarios philosophy prehistory professional_law world_religions""",
    "Social sciences": """econometrics high_school_geography high_school_government_and_politics
        high_school_macroeconomics high_school_microeconomics high_school_psychology human_sexuality
        professional_psychology public_relations security_studies sociology us_foreign_policy""",
    "Other": """anatomy business_ethics clinical_knowledge college_medicine global_facts human_aging
        management marketing medical_genetics miscellaneous nutrition professional_accounting
        professional_medicine virology""",
}
_KMMLU = {
    "STEM": """biology chemical_engineering chemistry civil_engineering computer_science ecology
        electrical_engineering information_technology materials_engineering math
        mechanical_engineering""",
    "Applied science": """aviation_engineering_and_maintenance electronics_engineering
        energy_management environmental_science gas_technology_and_engineering geomatics
        industrial_engineer machine_design_and_manufacturing maritime_engineering
        nondestructive_testing railway_and_automotive_engineering
        telecommunications_and_wireless_technology""",
    "HUMSS": """accounting criminal_law economics education korean_history law management
        political_science_and_sociology psychology social_welfare taxation""",
    "Other": """agricultural_sciences construction fashion food_processing health
        interior_architecture_and_design marketing patent public_safety real_estate
        refrigerating_machinery""",
}
_CMMLU = {
    "STEM": """anatomy astronomy college_actuarial_science college_engineering_hydrology
        college_mathematics college_medical_statistics computer_science conceptual_physics
        electrical_engineering elementary_mathematics genetics high_school_biology
        high_school_chemistry high_school_mathematics high_school_physics machine_learning
        virology""",
    "Humanities": """arts chinese_history chinese_literature college_law global_facts
        international_law jurisprudence logical marxist_theory philosophy professional_law
        world_history world_religions""",
    "Social sciences": """ancient_chinese business_ethics chinese_civil_service_exam
        chinese_food_culture chinese_foreign_policy chinese_teacher_qualification college_education
        economics education elementary_chinese ethnology high_school_geography high_school_politics
        journalism management marketing modern_chinese professional_accounting
        professional_psychology public_relations security_study sociology""",
    "Other": """agronomy chinese_driving_rule clinical_knowledge college_medicine computer_security
        construction_project_management elementary_commonsense
        elementary_information_and_technology food_science human_sexuality legal_and_moral_basis
        nutrition professional_medicine sports_science traditional_chinese_medicine""",
}
_GROUPS = {
    "MMLU": _MMLU,
    "MMLU-Redux": _MMLU,
    "MMMLU": _MMLU,
    "Global-MMLU": _MMLU,
    "KMMLU": _KMMLU,
    "CMMLU": _CMMLU,
}


@cache
def subject_groups(family: str) -> Mapping[str, str]:
    """Each subject's group, by the subject's `header_key`."""
    groups = _GROUPS.get(family, {})
    return {header_key(name): group for group, names in groups.items() for name in names.split()}
