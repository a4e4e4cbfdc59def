/* A name is split into words at every character other than a letter, and before a capital in camel case. */
#include "core/animation/rig_names.h"

#include <limits.h>
#include <string.h>

static constexpr int MAX_KEYWORD_COUNT = 11; /* With the terminating null. */
static constexpr size_t MAX_NAME_LENGTH = 120;

/* Prefixes of words, best first. */
static const char *const clip_keywords[CLIP_ROLE_COUNT][MAX_KEYWORD_COUNT] = {
    [CLIP_IDLE] = {" idle", " stand", " survey", " breath"},
    [CLIP_WALK] = {" walk", " jog", " run", " move"},
    [CLIP_SWING] = {" swing", " slash", " slice horizontal", " slice", " attack", " melee", " strike", " chop",
                    " punch"}};
static const char *const variation_keywords[] = {" back", " left",  " right", " strafe", " crouch",
                                                 " jump", " start", " stop",  " to ",    nullptr};
static const char *const hand_keywords[] = {" handslot ", " weapon ", " hand ", " fist ", " palm ", " wrist ", nullptr};
static const char *const control_keywords[] = {" ik ", " target ", " pole ", " ctrl ", " control ", nullptr};
static const char *const side_keywords[][3] = {[HAND_LEFT] = {" l ", " left "}, [HAND_RIGHT] = {" r ", " right "}};

/* Lowercase words, with one space before and after each. */
typedef struct {
    char text[2 * MAX_NAME_LENGTH + 3];
} word_list;

static bool is_lowercase(char character) {
    return character >= 'a' && character <= 'z';
}

static word_list split_words(const char *name) {
    word_list words = {" "};
    size_t length = 1;
    for (size_t i = 0; name[i] && i < MAX_NAME_LENGTH; i++) {
        const bool is_capital = name[i] >= 'A' && name[i] <= 'Z', is_letter = is_capital || is_lowercase(name[i]);
        const bool is_boundary = !is_letter || (is_capital && i > 0 && is_lowercase(name[i - 1]));
        if (is_boundary && words.text[length - 1] != ' ') words.text[length++] = ' ';
        if (is_letter) words.text[length++] = (char)(is_capital ? name[i] - 'A' + 'a' : name[i]);
    }
    if (words.text[length - 1] != ' ') words.text[length] = ' ';
    return words;
}

/* Returns the index of the first of the null-terminated `keywords` that `words` contains, or -1. */
static int find_keyword(const word_list *words, const char *const *keywords) {
    for (int i = 0; keywords[i]; i++)
        if (strstr(words->text, keywords[i])) return i;
    return -1;
}

/* Lower is better. A name that is the keyword precedes one that starts with it, and then one that contains it. */
static int rank_clip(const char *name, const char *const *keywords) {
    constexpr int POSITION_COUNT = 3;
    const char *separator = strrchr(name, '|'); /* Blender writes "Armature|Walk". */
    const word_list words = split_words(separator ? separator + 1 : name);
    const int keyword = find_keyword(&words, keywords);
    if (keyword < 0) return INT_MAX;
    const bool is_prefix = strstr(words.text, keywords[keyword]) == words.text;
    const bool is_one_word = strchr(words.text + 1, ' ')[1] == '\0';
    const bool is_variation = find_keyword(&words, variation_keywords) >= 0;
    return (is_variation * MAX_KEYWORD_COUNT + keyword) * POSITION_COUNT + !is_prefix + !is_one_word;
}

int rig_names_find_clip(const scene_rig *rig, clip_role role) {
    int best = RIG_NONE, best_rank = INT_MAX;
    for (int i = 0; i < rig->clip_count; i++) {
        const int rank = rank_clip(rig->clips[i].name, clip_keywords[role]);
        if (rank >= best_rank) continue;
        best = i;
        best_rank = rank;
    }
    return best;
}

/* Among equal ranks the first node wins, so a hand precedes its fingers. */
int rig_names_find_hand(const scene_rig *rig, hand_side side) {
    int best = RIG_NONE, best_rank = INT_MAX;
    for (int i = 0; i < rig->node_count; i++) {
        const word_list words = split_words(rig->nodes[i].name);
        const int rank = find_keyword(&words, hand_keywords);
        if (rank < 0 || rank >= best_rank) continue;
        if (find_keyword(&words, side_keywords[side]) < 0 || find_keyword(&words, control_keywords) >= 0) continue;
        best = i;
        best_rank = rank;
    }
    return best;
}
