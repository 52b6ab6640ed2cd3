// Issues and themes over time and by version, as a rate of all reviews.

async function trendsPage(view, summary) {
  const head = pageHead("Trends", "How often privacy comes up, as a share of all reviews, over time and from version to version.");
  if (!summary.counts.privacy) return [head, noReviews(summary)];
  const [bar, pickers, days, origins] = await Promise.all([
    filterBar(view, summary), topicPickers(view, summary), reviewDays(view),
    source.count({ table: "volume", by: ["prefiltered"], ...volumeSelection(view) }),
  ]);
  if (!origins.length) return [head, bar, noMatches()];
  const trend = {
    view, summary, asCounts: origins.some((row) => row.prefiltered), selection: mentionSelection(view, topicOf(view)),
    name: view.issue ?? summary.theme.get(view.theme)?.theme ?? "Privacy",
  };
  const [overTime, versions, grid] = await Promise.all([
    days.length
      ? timeSections(trend, days, total(origins) - total(days))
      : emptyState("These reviews have no dates", "Add a file with a date column, or name that column with ", code("--column date=NAME"), "."),
    versionFigure(trend), yearGrid(trend),
  ]);
  return [head, bar, pickers, trend.asCounts && prefilteredWarning(), overTime, versions, grid];
}

async function topicPickers(view, summary) {
  const issues = view.theme ? await source.count({ by: ["issue"], where: { theme_id: [view.theme] }, top: 300 }) : [];
  const reviews = elsewhere("themes", picked(view, ["theme", "issue"]));
  return html("div.fields",
    dropdown("Theme", "theme", [["", "All privacy reviews"], ...summary.themes.map((theme) => [theme.theme_id, theme.theme])], { issue: "" }),
    view.theme && [dropdown("Issue", "issue", [["", "All"], ...issues.map(({ issue }) => [issue, issue])]), html("a.clear", { href: reviews }, "Read the reviews")]);
}

/** A point of a chart: `hits` of `size` reviews. */
function measured(name, hits, size, asCounts) {
  const share = proportion(hits, size);
  return asCounts
    ? { value: hits, size, tip: `${name}\n${counted(hits, "review")}` }
    : { ...share, size, tip: `${name}\n${withInterval(share)}\n${number(hits)} of ${counted(size, "review")}` };
}

async function timeSections(trend, days, undated) {
  const { view, summary, selection, asCounts } = trend;
  const span = (Date.parse(days.at(-1).day) - Date.parse(days[0].day)) / DAY;
  const grains = Object.keys(GRAINS).filter((name) => GRAINS[name].days >= GRAINS[summary.finest].days && (span / GRAINS[name].days < 800 || name === "year"));
  const grain = grains.includes(view.grain) ? view.grain : grains.find((name) => span / GRAINS[name].days <= 60) ?? "year";
  const [volume, hits, signals, events] = await Promise.all([
    source.count({ table: "volume", by: [grain], ...volumeSelection(view) }), source.count({ ...selection, by: [grain] }),
    source.document("signals"), policyEvents(view, summary),
  ]);
  const periods = volume.filter((row) => row[grain]).sort((a, b) => ascending(a[grain], b[grain]));
  const series = (rows) => {
    const during = lookUp(rows, grain);
    return periods.map(({ [grain]: start, reviews }) =>
      ({ start, end: GRAINS[grain].next(start), ...measured(GRAINS[grain].name(start), total(during(start)), reviews, asCounts) }));
  };
  const relevant = signals.filter((signal) => (!view.app || signal.app === view.app) && (!view.theme || signal.theme_id === view.theme)
    && (!view.issue || signal.name === view.issue) && signal.end >= days[0].day && signal.start <= GRAINS[summary.finest].next(days.at(-1).day));
  const flags = (accepts) => [...groupBy(relevant.filter(accepts), ({ start, end }) => start + end).values()]
    .map(([{ start, end }]) => ({ start, end: GRAINS.day.next(end) }));
  const listed = withoutEchoes(relevant), shown = shownOf(view, 8);
  const caption = [
    asCounts ? `Reviews in each ${grain}. ` : "The band is a 95% interval, cut off at the top where reviews are few. ",
    relevant.length && "Amber marks a tested rise. ", events.length && "A dotted line is a new version of a policy. ",
    undated && `Left out for want of a date: ${counted(undated, "review")}.`,
  ];
  return [
    choices("By", "grain", grains.map((name) => [name, capital(name)]), grain),
    figure(`${trend.name}${asCounts ? "" : ", as a share of all reviews"}${view.app ? `: ${view.app}` : ""}`, caption,
      (width) => timeline({ points: series(hits), asCounts, flags: flags(() => true), events }, width)),
    section("Spikes and emerging issues",
      note(listed.length ? "" : "None here. ", SIGNAL_METHOD, " Filters do not change the test, and prefiltered reviews are not tested."),
      html("ol.ranking.columns", listed.slice(0, shown).map(signalItem)), showMore(shown, listed.length, 24)),
    !view.issue && await smallMultiples(trend, { grain, series, flags, firstDay: days[0].day }),
  ];
}

async function policyEvents(view, summary) {
  if (!summary.policies) return [];
  const [changes, apps] = await Promise.all([
    source.document("versions"), source.count({ table: "volume", by: ["app"], top: MOST_OPTIONS, ...volumeSelection(view) }),
  ]);
  const inView = new Set(apps.map((row) => row.app));
  return changes.filter((change) => inView.has(change.app) && change.sentences).sort((a, b) => ascending(a.new_date, b.new_date))
    .map((change) => ({ day: change.new_date, name: `${change.app} policy`, href: policyAddress(change.new_policy, { tab: "changes" }) }));
}

async function smallMultiples({ view, summary, selection, asCounts }, { grain, series, flags, firstDay }) {
  const key = view.theme ? "issue" : "theme_id";
  const ids = (await source.count({ ...selection, first_day: firstDay, by: [key], top: 6 })).map((row) => row[key]);
  if (ids.length < 2) return null;
  const of = lookUp(await source.count({ ...selection, where: { ...selection.where, [key]: ids }, by: [key, grain] }), key);
  return section(`The largest ${view.theme ? "issues" : "themes"}`, note("Each has its own scale."), html("div.multiples", ids.map((id) => {
    const name = view.theme ? id : summary.theme.get(id).theme;
    const own = flags((signal) => (view.theme ? signal.name : signal.theme_id) === id);
    const chart = figure(name, null, (width) => timeline({ points: series(of(id)), asCounts, flags: own, small: true }, width));
    chart.querySelector("h2").replaceChildren(html("a.name", { href: here({ [view.theme ? "issue" : "theme"]: id }) }, name));
    return chart;
  })));
}

/** Versions of different apps have nothing in common, so this shows one app: the chosen one, or the most reviewed. */
async function versionFigure({ view, name, selection, asCounts }) {
  const versioned = (await source.count({ table: "volume", by: ["app", "version"], top: 20_000, ...volumeSelection(view) })).filter((row) => row.version);
  if (!versioned.length) return section("By version", note("Reviews with a version column would show whether a release changed things."));
  const [app, all] = [...groupBy(versioned, (row) => row.app)].sort(([a, rowsA], [b, rowsB]) => Number(!a) - Number(!b) || total(rowsB) - total(rowsA))[0];
  const versions = all.slice(0, 16).sort((a, b) => byVersion(a.version, b.version));
  const counts = await source.count({ ...selection, where: { ...selection.where, version: versions.map((row) => row.version), ...(app && { app: [app] }) }, by: ["app", "version"] });
  const of = lookUp(counts.filter((row) => row.app === app), "version");
  const rows = versions.map(({ version, reviews }) => ({
    name: version, href: elsewhere("themes", { ...picked(view, ["theme", "issue"]), app, version }),
    ...measured(`Version ${version}`, total(of(version)), reviews, asCounts),
  }));
  const caption = [asCounts ? "Reviews of each version. " : "Share of each version's reviews, with its 95% interval. ",
    all.length > rows.length && `The ${rows.length} most reviewed of ${all.length} versions. `, !view.app && app && "Choose an app above to see another's."];
  return figure(`${name} by version${app ? `: ${app}` : ""}`, caption, (width) => intervalChart({ rows, asCounts }, width));
}

/** Hark's figure 13. */
async function yearGrid({ view, selection }) {
  const sizes = (await source.count({ ...selection, by: ["category", "year"] })).filter((row) => row.category && row.year);
  const title = "Top issues by category and year";
  if (!sizes.length) return section(title, note("Reviews with a category and a date would fill this."));
  const categories = [...groupBy(sizes, (row) => row.category)].sort((a, b) => total(b[1]) - total(a[1])).slice(0, 10).map(([category]) => category);
  const years = [...new Set(sizes.map((row) => row.year))].sort().slice(-5), within = ["category", "year"];
  const tops = await source.count({ ...selection, where: { ...selection.where, category: categories, year: years }, by: [...within, "theme_id", "theme", "issue"], within, top: 2 });
  const themes = [...groupBy(tops, (row) => row.theme)].sort((a, b) => total(b[1]) - total(a[1])).map(([theme]) => theme);
  const inks = ["sadness", "fear", "joy", "anger", "disgust", "surprise"], inkOf = (theme) => inks[themes.indexOf(theme)] ?? "neutral";
  const marksOf = (row, column, { x, y, width }) => {
    const category = categories[row], year = years[column], end = `${year.slice(0, 4)}-12-31`;
    const dates = { from: view.from > year ? view.from : year, to: view.to < end ? view.to : end };
    return tops.filter((top) => top.category === category && top.year === year).map(({ theme_id, theme, issue, reviews }, line) => {
      const tip = `${issue}\n${counted(reviews, "review")}, in ${theme}`, level = y + 20 + line * LANE;
      return chartLink(elsewhere("themes", { theme: theme_id, issue, category, ...dates }), tip,
        box(x, level - 10, 11, 11, inkOf(theme), { rx: 2 }),
        countedLabel(x + 16, level, issue, reviews, width - 24, { ink: "ink" }), hoverArea(x, level - 14, width - 6, LANE, tip));
    });
  };
  const key = [...themes.slice(0, inks.length).map((theme) => [inkOf(theme), theme]), ...(themes.length > inks.length ? [["neutral", "Other themes"]] : [])];
  return figure(title, "The two commonest issues, with their reviews. Colour shows the theme.", (width) =>
    gridChart({ rows: categories, headings: years.map(GRAINS.year.name), marksOf, pitch: 51, leastWidth: 180, key }, width));
}
