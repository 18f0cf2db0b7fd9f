// The layout of preamble.tex, measure for measure.
#let gutter = 62pt
#let fine(body) = text(0.913em, body)
#let words(body) = text(font: "New Computer Modern", body)
#let slanted(body) = box(text(font: "New Computer Modern", style: "italic", body) + h(0.08em))
#let boxed(body) = box(stroke: 0.4pt, inset: (x: 3pt), outset: (y: 4pt), body)

// Whatever is too wide or too tall for its place shrinks.
#let shrunk(body, room) = {
  let size = measure(body)
  let factor = calc.min(1, room / calc.max(size.width, 1pt), 630pt / calc.max(size.height, 1pt))
  if factor == 1 { body } else { scale(factor * 100%, reflow: true, box(width: size.width + 0.1pt, body)) }
}
#let fit(room, body) = context box(shrunk(body, room.to-absolute()))
#let unbroken(room, body) = context if measure(body).width > room { body } else { box(body) }
#let fill(body) = layout(region => shrunk(body, region.width))

// The margin: marks, totals and ticks.
#let marginless(body) = block(width: 100% + gutter, body)
#let margin(body) = h(1fr) + sym.wj + box(width: 0pt, box(width: gutter, align(right, body)))
#let tick(label) = box(width: 27pt, align(left, text(9pt, {
  let mark = text(font: "New Computer Modern Math", "✓") + h(1pt) + label
  if label.len() > 2 { fit(27pt, mark) } else { mark }
})))
#let tick-column(labels, between: none) = box(width: gutter, inset: (left: 7.9pt), {
  set par(leading: 4pt, hanging-indent: 0pt)
  align(left, labels.map(tick).join(between))
})
#let ticks(..labels) = box(width: 0pt, tick-column(labels.pos()))
#let numbered(number) = box(width: 0pt, move(dx: -32pt, box(width: 32pt, {
  if number.len() > 4 { fit(29pt, strong(number)) } else { strong(number) }
})))

// Paragraphs.
#let para(keep, whole, body) = block(spacing: 0.92em, width: 100%, sticky: keep, breakable: not whole, par(body))
#let level() = v(-11pt - 0.73em)
#let note(keep, body) = block(above: 0.73em, below: 1em, sticky: keep, par(leading: 0.46em, fine(body)))
#let point(keep, sign, body) = block(above: 9pt, below: 9pt, sticky: keep, grid(
  columns: (14pt, 1fr), column-gutter: 6pt, align(right, box(width: 40pt, sign)), body,
))
#let centrepiece(keep, body, stacked: false, ..labels) = block(above: 11pt, below: 12pt, width: 100%, breakable: false, sticky: keep, {
  align(center, body)
  if labels.pos() != () { place(bottom + right, dx: gutter, tick-column(labels.pos(), between: if stacked { linebreak() })) }
})
#let legend(body) = block(above: 13pt, below: 0pt, width: 100%, sticky: true, align(center, fine(strong(body))) + v(-4pt))
#let divider = box(width: 2pt, height: 0.68em, outset: (y: 0.3em, left: -1pt), stroke: (left: 0.4pt)) // between panels
// A grid would set each cell several times. Here a row is a line of text, and only a column's samples are measured:
// a cell is given with the number of the sample that is as wide as itself.
#let tabular(room, shares, samples, ..sections) = context {
  let widths = samples.map(column => column.map(sample => measure(sample).width))
  let columns = widths.map(column => calc.max(..column))
  let pads = widths.zip(columns, shares).map(((own, full, share)) => own.map(width => (
    h((full - width) * share + 12pt), if share < 1 { h((full - width) * (1 - share)) },
  )))
  let line(row) = for (column, (sample, cell)) in pads.zip(row) {
    let (before, after) = column.at(sample)
    before
    cell
    after
  }
  let width = columns.sum() + 12pt * (columns.len() - 1)
  let whole = block(width: width, stroke: (y: 0.85pt), for (index, rows) in sections.pos().enumerate() {
    block(width: 100%, spacing: 0pt, stroke: (top: if index > 0 { 0.5pt }), inset: (left: -12pt, right: -9em, top: 5.5pt, bottom: 6pt), {
      align(left, par(rows.map(line).join(linebreak())))
    })
  })
  if width > room { shrunk(whole, room) } else { whole }
}
#let listing(..lines) = block(stroke: (y: 0.4pt), inset: (x: 3pt, y: 6pt), {
  set text(font: "DejaVu Sans Mono", size: 8.6pt)
  align(left, stack(spacing: 4.8pt, ..lines.pos().map(line => box(height: 6.6pt, line))))
})
#let ruled(count) = for _ in range(count) {
  block(above: 0pt, below: 0pt, height: 22pt, width: 100%, breakable: false, stroke: (bottom: 0.25pt))
}
#let space(count) = block(above: 2pt, below: 12pt, breakable: count > 8, ruled(count))

// Displayed mathematics.
#let shown(keep, whole: false, body) = block(width: 100%, inset: (left: 14pt), sticky: keep, breakable: not whole, spacing: 0.92em, {
  set par(leading: 0.73em, spacing: 0.73em)
  show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
  body
})
#let reason(width, body) = box(width: width, par(leading: 5pt, fine(body)))
#let chain(keep, room, reasons, left-side, ..steps) = shown(keep, whole: steps.pos().len() < 3, context {
  let (indent, opening) = (measure(left-side).width, left-side)
  if indent > 0.36 * (room - 14pt) {
    block(sticky: true, par(left-side))
    (indent, opening) = (1.5em.to-absolute(), none)
  }
  for (estimate, body, why, marks) in steps.pos() {
    let spare = room - 24pt - indent - reasons
    let line = if opening == none { h(indent) } else { opening } + body + h(1fr)
    opening = none
    if why == none {
      par(hanging-indent: indent + 1.5em, line + marks)
    } else if estimate * 1.2em.to-absolute() < spare or measure(body).width < spare {
      par(line + reason(reasons, why) + marks)
    } else {
      block(width: 100%, breakable: false, {
        par(hanging-indent: indent + 1.5em, line + marks)
        block(above: 4pt, width: 100%, align(right, block(width: reasons, align(left, par(leading: 5pt, fine(why))))))
      })
    }
  }
})
#let missing(room) = box(width: 0.45 * room, height: 16pt, outset: (bottom: 2pt), stroke: (bottom: 0.3pt))
#let answer(body) = block(
  above: 10pt, below: 11pt, width: 100%, stroke: (left: 1.2pt), inset: (left: 11pt, top: 3pt, bottom: 4pt), body,
)

// A plot: strokes as a picture, and words placed in points from the bottom left corner.
#let plot(width, height, strokes, ..labels) = box(width: width * 1pt, height: height * 1pt, {
  place(top + left, image(bytes(strokes), format: "svg", width: 100%, height: 100%))
  for (x, y, body, size, side, upward) in labels.pos() {
    let line = box(width: 800pt, align(side, text(size * 1pt, body)))
    let pinned = box(width: 0pt, height: 0pt, place(bottom + side, line))
    place(top + left, dx: x * 1pt, dy: (height - y) * 1pt, if upward { rotate(-90deg, pinned) } else { pinned })
  }
})

// Headings.
#let title(depth, body) = block(above: (22pt, 18pt, 14pt).at(depth - 1), below: 10pt, sticky: true, {
  text((14.4pt, 12pt, 1em).at(depth - 1), weight: "bold", body)
})
#let entry(depth, target, room, body) = block(
  above: if depth == 1 { 12pt } else { 7pt }, below: 7pt, width: room, inset: (left: (depth - 1) * 14pt, right: 2em), {
    link(target, if depth == 1 { strong(body) } else { body })
    box(width: 1fr, repeat(gap: 4pt)[.])
    sym.wj + box(width: 0pt, box(width: 2em, align(right, context counter(page).at(target).first())))
  },
)
#let question(name, total, body) = {
  block(above: 23pt, below: 10pt, width: 100%, sticky: true, par(text(12pt, weight: "bold", {
    name
    if total != none { margin("[" + str(total) + "]") }
  })))
  body
}
#let subquestion(keep, body) = block(above: 15pt, below: 10pt, width: 100%, sticky: keep, inset: (left: 32pt), body)
#let memorandum = box(stroke: 0.9pt, inset: 4.5pt, strong("MEMORANDUM"))
#let blank = box(width: 13em, outset: (bottom: 2pt), stroke: (bottom: 0.4pt))
#let masthead(name, memo, subtitle, ..details) = block(width: 100% + gutter, below: 14pt, stroke: (bottom: 0.7pt), inset: (bottom: 9pt), {
  grid(columns: (1fr, auto), text(14.4pt, strong(name)), if memo { pad(left: 12pt, y: -3.5pt, memorandum) })
  if subtitle != none { block(above: 8pt, subtitle) }
  let shown = details.pos().map(((key, value)) => box(strong(key + ":") + sym.space.nobreak + value))
  if shown != () { block(above: 11pt, par(leading: 8pt, fine(shown.join(h(1.6em, weak: true))))) }
})
#let cover(logo, institution, name, subtitle, memo, details, instructions, last) = {
  block(width: 100% + gutter, layout(region => align(center, shrunk(block(width: region.width, {
    let centred(above, body) = block(above: above, below: 0pt, width: 100%, align(center, body))
    v(24pt)
    if logo != none { centred(0pt, image(logo, width: 180pt, height: 72pt, fit: "contain")) }
    for (index, line) in institution.enumerate() {
      if index == 0 { centred(24pt, text(17.28pt, strong(line))) } else { centred(11pt, text(12pt, line)) }
    }
    block(above: 25pt, below: 0pt, width: 100%, stroke: (y: 0.7pt), inset: (y: 22pt), {
      centred(0pt, text(20.74pt, strong(name)))
      if subtitle != none { centred(15pt, text(12pt, subtitle)) }
      if memo { centred(16pt, text(12pt, memorandum)) }
    })
    let pages = ("Pages", context [#counter(page).at(last).first(), including this one])
    block(above: 26pt, grid(
      columns: (42%, 55%), column-gutter: 3%, row-gutter: 10pt, align: (right, left),
      ..(..details, pages).map(((key, value)) => (strong(key), value)).flatten(),
    ))
    if instructions != none {
      block(above: 36pt, width: 100%, inset: (x: 36pt), align(left, block(below: 12pt, text(12pt, strong("Instructions"))) + instructions))
    }
  }), region.width))))
  pagebreak(weak: true)
}

// The label marks a paper's pages in the PDF, where the papers are cut apart.
#let paper(size, label, running, code, last, compact, body) = {
  set text(font: ("New Computer Modern", "Libertinus Serif"), size: if compact { 10pt } else { 10.95pt }, hyphenate: false)
  set par(leading: 0.557em, linebreaks: "simple")
  show math.equation: set text(weight: 400)
  show raw: set text(font: "DejaVu Sans Mono", size: 1.03em)
  set math.mat(column-gap: 0.9em, row-gap: 0.35em)
  set page(
    paper: size, numbering: label, margin: (left: 54pt, right: 46pt + gutter, top: 58pt, bottom: 68pt), footer-descent: 25pt,
    footer: block(width: 100% + gutter, {
      set text(9pt)
      place(left, fit(196pt, running))
      place(right, fit(196pt, text(8pt, code)))
      align(center, context [Page #counter(page).get().first() of #counter(page).at(last).first()])
    }),
  )
  counter(page).update(1)
  body
  [#metadata(none)#last]
}
