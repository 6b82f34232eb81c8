// The look of a statement's PDF. It uses only the fonts that Typst carries, and no package.
#let rule = 0.5pt + luma(165)
#let faint = luma(85)
#let mono-size = 9pt

#let pages(title: "", contest: none, has-cover: false, body) = {
  set document(title: title, date: none)
  let inner(content) = context if not (has-cover and here().page() == 1) {
    text(9pt, faint, content)
  }
  set page(
    paper: "a4",
    margin: (x: 22mm, top: 25mm, bottom: 22mm),
    header: if contest != none { inner(block(width: 100%, stroke: (bottom: rule), inset: (bottom: 5pt), contest)) },
    footer: inner(align(center, context counter(page).display("1 / 1", both: true))),
  )
  set text(font: "Libertinus Serif", size: 11.5pt, hyphenate: false)
  set par(justify: true, spacing: 0.95em)
  set smartquote(enabled: false)
  set list(indent: 0.6em, spacing: 0.75em)
  set enum(indent: 0.6em, spacing: 0.75em)
  set table(stroke: (_, y) => if y > 0 { (top: rule) }, inset: (x: 8pt, y: 6pt))
  show table: set par(justify: false)
  show table.cell.where(y: 0): strong
  show figure: set block(breakable: true)
  show math.equation.where(block: false): set text(0.96em)
  // Pandoc writes |s| with spaces inside, which Typst would keep.
  show math.equation: it => { show "|": math.class.with("normal"); it }
  show heading.where(level: 1): set text(21pt)
  show heading.where(level: 2): set text(13.5pt)
  show heading.where(level: 2): set block(above: 1.35em, below: 0.75em)
  show link: underline
  show raw: set text(font: "DejaVu Sans Mono", size: mono-size)
  show raw.where(block: true): set par(justify: false, leading: 0.5em)
  // A long token breaks at the margin instead of running off the page.
  show raw.where(block: true): it => {
    show regex("\S{70,}"): token => token.text.clusters().map(box).join()
    it
  }
  body
}

#let cover(contest, header, rows) = {
  v(22%)
  align(center, par(justify: false, text(30pt, strong(contest))))
  v(3em)
  context {
    let starts = query(heading.where(level: 1)).map(it => it.location())
    align(center, table(
      columns: 5,
      align: (right, left, right, right, right),
      table.header(..header, ""),
      ..rows.zip(starts).map(((row, start)) => {
        (..row.map(cell => link(start, str(cell))), text(faint, str(start.page())))
      }).flatten().map(cell => { show underline: it => it.body; cell }),
    ))
  }
}

#let problem(label: "", title: "", limits: (), language: "en", ready-made: false, body) = {
  pagebreak(weak: true)
  set text(lang: language)
  if ready-made {
    // Its pages carry their own title; the cover still needs to find it.
    place(hide(heading(level: 1, title)))
  } else {
    block(below: 0.9em, text(faint, label))
    block(above: 0pt, below: 1em, heading(level: 1, title))
    block(below: 1.6em, text(10.5pt, limits.map(((name, value)) => [#text(faint)[#name:] #value]).join(h(2em))))
  }
  body
}

#let sample(number, test, words) = {
  let caption(name) = text(10pt, strong(name))
  let lines(content) = raw(block: true, content)
  let boxes(columns, ..cells) = grid(
    columns: columns, inset: (x: 7pt, y: 6pt), stroke: rule,
    fill: (_, y) => if y == 0 { luma(242) },
    ..cells,
  )
  let named(kind) = caption[#words.at(kind) #number]
  let height = (test.input, test.output).map(it => it.split("\n").len()).sum() + test.turns.len()
  let width = calc.max(..(test.input + "\n" + test.output).split("\n").map(it => it.clusters().len()))
  block(breakable: height > 25 or width > 500, below: 1em, if test.turns.len() > 0 {
    let turns = test.turns.map(turn => {
      if turn.is_judges { (lines(turn.text), []) } else { ([], lines(turn.text)) }
    })
    boxes(
      (1fr, 1fr),
      grid.header(caption(words.judge), caption(words.solution)),
      ..turns.flatten().map(grid.cell.with(inset: (y: 3.5pt), stroke: (x: rule, y: none))),
      grid.hline(stroke: rule),
    )
  } else if width <= 40 {
    boxes((1fr, 1fr), grid.header(named("input"), named("output")), lines(test.input), lines(test.output))
  } else {
    boxes(1fr, grid.header(named("input")), lines(test.input))
    v(0pt, weak: true)
    boxes(1fr, grid.header(named("output")), lines(test.output))
  })
}
