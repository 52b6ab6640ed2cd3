-- Every record, with its app's main name.
CREATE VIEW named_records AS
SELECT records.* REPLACE (coalesce(app_aliases.app, records.app) AS app), inputs.place, inputs.added
FROM records JOIN inputs USING (input) LEFT JOIN app_aliases ON records.app = app_aliases.alias;

CREATE VIEW current_records AS
FROM named_records ANTI JOIN superseded USING (input, row);

-- `is_privacy` is null for a language that the models cannot read, and false for what the screen set aside.
CREATE VIEW scored_reviews AS
SELECT
    current_records.*, scores.* EXCLUDE (text_id), app_groups.app_group, ekman.emotion_group,
    CASE WHEN privacy_score IS NOT NULL THEN passage_start IS NOT NULL AND privacy_score >= threshold END AS is_privacy
FROM current_records
JOIN scores USING (text_id)
LEFT JOIN ekman USING (emotion)
LEFT JOIN app_groups USING (app)
CROSS JOIN settings;

-- One row for each issue that the generator wrote for a privacy review, in its own wording.
CREATE VIEW generated_mentions AS
SELECT *, CASE stance WHEN 'praise' THEN 'praise' ELSE 'concern' END AS side
FROM (
    SELECT scored_reviews.*, unnest(issues, recursive := true), generate_subscripts(issues, 1) AS position
    FROM scored_reviews JOIN generated USING (text_id)
    WHERE is_privacy
);

-- One row for each privacy review and issue, with all that is known of the review.
CREATE VIEW mentions AS
SELECT
    generated_mentions.* EXCLUDE (concept), wordings.issue, wordings.concept, wordings.theme_id, leaders.title AS theme
FROM generated_mentions JOIN wordings USING (wording, side) JOIN leaders USING (theme_id)
QUALIFY row_number() OVER (PARTITION BY input, row, issue ORDER BY position) = 1;

-- The public tables.

CREATE VIEW reviews AS
SELECT
    review_id, app, category, country, date, rating, version, url, text,
    language, privacy_score, is_privacy, emotion, emotion_group, quality
FROM scored_reviews
ORDER BY place, row;

CREATE VIEW issues AS
SELECT review_id, app, issue, stance, concept, theme_id, theme
FROM mentions
ORDER BY place, row, position;

CREATE VIEW themes AS
SELECT
    theme_id, any_value(theme) AS theme, count(DISTINCT (input, row)) AS reviews, count(DISTINCT issue) AS issues,
    any_value(leaders.side) AS side, any_value(leaders.concept) AS concept, any_value(first_seen) AS first_seen
FROM mentions JOIN leaders USING (theme_id)
GROUP BY theme_id
ORDER BY reviews DESC, theme_id;
