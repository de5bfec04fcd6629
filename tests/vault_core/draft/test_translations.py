import pytest

from vault_core.draft import phrases, translations

# A first fix, the complaint, a choice with its reason, and what is left.
SESSIONS = {
    "es": (
        "Añadí una caché de precios.",
        "sigue igual",
        "Uso un índice en vez de la vista.",
        "Falta migrar la base.",
    ),
    "pt": (
        "Adicionei um cache de preços.",
        "não resolveu",
        "Optei por um índice parcial.",
        "Você precisa migrar o banco.",
    ),
    "fr": (
        "Cache des prix ajouté.",
        "toujours pareil",
        "J'ai choisi un index partiel.",
        "Il faudra migrer la base.",
    ),
    "it": (
        "Ho aggiunto una cache dei prezzi.",
        "non funziona",
        "Ho scelto un indice parziale.",
        "Bisogna migrare il database.",
    ),
    "de": (
        "Ein Cache hält die Preise.",
        "immer noch lahm",
        "Ich nutze einen Index statt der View.",
        "Die Migration fehlt noch.",
    ),
    "ru": (
        "Добавил кэш для цен.",
        "не помогло",
        "Выбрал частичный индекс по дате.",
        "Осталось применить миграцию базы.",
    ),
    "ja": (
        "価格のキャッシュを追加しました。",
        "まだ遅い",
        "部分インデックスを採用しました。",
        "本番で移行する必要があります。",
    ),
    "zh": ("已给价格加上缓存。", "还是很慢", "选用部分索引而非视图。", "还需要迁移线上数据库。"),
    "ko": (
        "가격 캐시를 추가했습니다.",
        "여전히 느려",
        "뷰 대신 부분 인덱스를 선택했습니다.",
        "운영 서버에서 이전해야 합니다.",
    ),
}


@pytest.mark.parametrize("language", SESSIONS)
def test_a_debugging_session_is_filed_in_each_language(t, language):
    attempt, complaint, choice, left = SESSIONS[language]
    t.prompt("Speed up the cart").edit("cart.py").reply(attempt)
    draft = t.prompt(complaint).edit("db.py").reply(f"{choice}\n\n{left}").draft()
    assert draft.dead_ends == [f"Did not fix it: {attempt}"]
    assert (draft.decisions, draft.next_steps) == ([choice], [left.rstrip(".")])


def test_every_translated_cue_is_one_that_the_rules_know():
    assert {cue for table in translations.LANGUAGES for cue in table} <= phrases.PHRASES.keys()
