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
  // A formula that is wider than the page shrinks, as its ends would be cut off.
  show math.equation.where(block: true): it => layout(room => {
    let width = measure(it).width
    if width <= room.width { it } else { scale(room.width / width * 100%, reflow: true, box(width: width, it)) }
  })
  show heading.where(level: 1): set text(21pt)
  show heading.where(level: 2): set text(13.5pt)
  show heading.where(level: 2): set block(above: 1.35em, below: 0.75em)
  show link: underline
  show raw: set text(font: "DejaVu Sans Mono", size: mono-size)
  // A long word breaks at the margin instead of running off the page.
  show par: it => {
    show regex("\S{85,}"): word => word.text.clusters().map(box).join()
    it
  }
  show raw.where(block: false): it => {
    show regex("\S{40,}"): word => word.text.clusters().map(box).join()
    it
  }
  body
}

// Lines as they were typed. One that is too long goes on below, after a mark.
#let wrap-mark = text(font: "DejaVu Sans Mono", size: mono-size, rgb("b00020"), "↩")
#let lines(content) = layout(room => {
  let shown(part) = text(font: "DejaVu Sans Mono", size: mono-size, hyphenate: false, part)
  let fits(part, margin) = measure(shown(part.join(default: ""))).width + margin <= room.width
  let most = calc.floor(room.width / measure(shown("0")).width)
  let rows = ()
  for line in content.split("\n") {
    let rest = line.replace("\t", "    ").clusters()
    while rest.len() > most or not fits(rest, 0pt) {
      let count = calc.max(1, calc.min(most - 2, rest.len()))
      while count > 1 and not fits(rest.slice(0, count), 9pt) { count -= 1 }
      let back = rest.slice(0, count).rev().position(sign => sign == " ")
      if back != none and back < count / 2 { count -= back }
      rows.push(shown(rest.slice(0, count).join()) + wrap-mark)
      rest = rest.slice(count)
    }
    rows.push(shown(rest.join(default: " ")))
  }
  par(justify: false, leading: 0.45em, rows.map(box).join(linebreak()))
})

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
  let boxes(columns, ..cells) = grid(
    columns: columns, inset: (x: 7pt, y: 6pt), stroke: rule,
    fill: (_, y) => if y == 0 { luma(242) },
    ..cells,
  )
  let named(kind) = caption[#words.at(kind) #number]
  let height = (test.input, test.output).map(it => it.split("\n").len()).sum() + test.turns.len()
  let width = calc.max(..(test.input + "\n" + test.output).split("\n").map(it => it.clusters().len()))
  block(breakable: height > 25 or width > 80, below: 1em, if test.turns.len() > 0 {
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
  if width > 84 or test.turns.any(turn => turn.text.split("\n").any(it => it.clusters().len() > 40)) {
    block(above: 0.6em, text(9pt, faint)[#wrap-mark #words.wrapped])
  }
}
