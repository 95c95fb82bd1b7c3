# A gene-pair rule from tsplib, in base R. It calls as `tsplib predict` does.
#
# x: a matrix or data frame with genes in rows, named by their ids, or one sample's named vector.
# scale: "ct" if a lower value means more of a gene, "plain" if a higher one does. By default it is
#   as for the model's own samples. Ct values are given as they are, and "Undetermined" may stay.
# Returns a data frame with a row for each sample; `reason` says why there is no call.
predict_pairs <- function(x, scale = NULL) {
  model <- MODEL
  limit <- model$thresholds
  guard <- model$safeguards
  cuts <- model$calibration
  two <- length(model$classes) == 2
  rule_genes <- unique(c(model$a, model$b))

  looks_like_ct <- function(v, ct = limit$ct) {
    v <- v[is.finite(v) & !abs(v) %in% ct$no_cycle]
    any(v != round(v)) && mean(v >= ct$range[1] & v <= ct$range[2]) >= ct$share &&
      median(v) >= ct$median[1] && median(v) <= ct$median[2]
  }

  # From here on, a higher value always means more of a gene.
  if (!is.null(scale)) scale <- match.arg(tolower(scale), c("ct", "plain"))
  is_ct <- if (is.null(scale)) model$is_ct else scale == "ct"
  x <- as.matrix(x)
  if (is_ct && is.character(x)) {
    x[grepl(model$no_ct, x, ignore.case = TRUE)] <- "Inf"
    x[trimws(x) %in% ""] <- NA
    numbers <- suppressWarnings(as.numeric(x))
    if (all(is.na(numbers) == is.na(x))) x <- array(numbers, dim(x), dimnames(x))
  }
  if (!is.numeric(x) || is.null(rownames(x))) stop("x must hold numbers, with gene ids as row names")
  if (model$zero_is_a_gap) x[which(x == 0)] <- NA
  if (is_ct && looks_like_ct(x)) x[x %in% limit$ct$no_cycle] <- Inf
  if (is_ct) x <- -x
  if (model$gaps_are_lowest) x[is.na(x)] <- -Inf

  # The model's genes x the samples. Ids are UTF-8, whatever the locale takes them for.
  ids <- rownames(x)
  Encoding(ids)[validUTF8(ids) & Encoding(ids) == "unknown"] <- "UTF-8"
  unversioned <- function(ids) sub("^(ENS[A-Z]*[0-9]+|[NX][MR]_[0-9]+)[.][0-9]+", "\\1", ids)
  stems <- unversioned(ids)
  rows <- lapply(model$ids, function(own) {
    found <- which(ids == own[1])
    if (!length(found)) found <- which(stems == unversioned(own[1]))
    if (!length(found)) found <- which(stems %in% unversioned(own))
    found
  })
  if (!any(lengths(rows[rule_genes]))) stop("none of the model's genes is in x")
  merged <- function(repeats) {
    if (all(is.na(repeats))) return(NA_real_)
    if (is_ct && any(is.finite(repeats))) return(mean(repeats[is.finite(repeats)]))
    max(repeats, na.rm = TRUE)
  }
  values <- do.call(rbind, lapply(rows, function(at) {
    vapply(seq_len(ncol(x)), function(column) as.numeric(merged(x[at, column])), 0)
  }))
  own <- values[rule_genes, , drop = FALSE]

  # Whether the values are in another form than the model knows, and nobody has said why.
  doubtful <- if (model$direction_unknown) !looks_like_ct(own)
    else if (identical(scale, "plain")) FALSE
    else if (looks_like_ct(own)) model$is_ct || !isTRUE(model$like_ct)
    else is.null(scale) && is_ct && !isFALSE(model$like_ct) && !looks_like_ct(-own)

  # A gene that no sample has, though training did, is a failed assay.
  lowest <- min(own, Inf, na.rm = TRUE)
  undetected <- rowSums(own == lowest, na.rm = TRUE) >= limit$fewest_samples &
    rowSums(own > lowest, na.rm = TRUE) == 0 & any(own > lowest, na.rm = TRUE)
  failed <- intersect(c(rule_genes[undetected], guard$failed), guard$detected)
  if (length(failed)) {
    named <- paste(vapply(model$ids[failed], `[`, "", 1), collapse = ", ")
    warning(named, " undetected in every sample: taken for failed assays, so their pairs abstain")
    values[failed, ] <- NA
  }

  # The share of stable gene orders that a sample keeps, and the number compared.
  kept <- function(v, orders) {
    signs <- (v[orders$low] < v[orders$high]) - (v[orders$low] > v[orders$high])
    signs <- signs[!is.na(signs)]
    weight <- sum(signs != 0) + limit$tie_weight * sum(signs == 0)
    share <- round((1 + sum(signs) / weight) / 2, model$decimals)
    list(share = if (length(signs) >= limit$fewest_orders) share else NA, compared = length(signs))
  }

  refusal <- function(sample, v, voting) {
    a <- v[model$a]
    b <- v[model$b]
    own <- c(a, b)[!is.na(c(a, b))]
    order <- kept(v, guard$orders)
    is_sure <- order$compared >= limit$many_orders
    panel <- kept(v, guard$panel_orders)
    if (!is_sure && panel$compared > order$compared) order <- panel
    least <- if (is_sure) guard$orders$least
      else if (order$compared >= limit$some_orders) limit$unrelated else limit$reversed
    tied <- sum(a == b, na.rm = TRUE)
    there <- sum(!is.na(a) & !is.na(b))
    few <- limit$one_in * sum(voting) < length(a)
    most_at_top <- max(limit$fewest_ties, limit$top_ties * sum(own == min(own, Inf)))
    measured <- sample[!is.na(sample)]
    causes <- c(
      flat = !guard$may_be_flat && length(measured) > 1 && all(measured == measured[1]),
      reversed = if (is.na(order$share)) guard$ties_are_low && sum(own == max(own, -Inf)) > most_at_top
        else order$share <= limit$reversed,
      direction = doubtful && !is_sure && length(own) > 0,
      ties = (tied == there && tied >= limit$fewest_ties) ||
        tied > max(limit$most_tied, limit$more_tied * guard$most_tied) * there ||
        (few && limit$one_in * there >= length(a)),
      lost = isTRUE(order$share <= least),
      few = few && any(voting),
      empty = sum(own > -Inf) < limit$least_measured * guard$least_measured * length(own),
      no_vote = !any(voting)
    )
    names(which(causes))[1]
  }

  softmax <- function(totals) exp(totals - max(totals)) / sum(exp(totals - max(totals)))
  no_call <- function(cause) list(NA, NA, NA, NA, model$reasons[[cause]])

  call_one <- function(sample, v) {
    less <- v[model$a] < v[model$b]
    voting <- !is.na(less) & (v[model$a] != v[model$b] | model$tie_votes)
    cause <- refusal(sample, v, voting)
    if (!is.na(cause)) return(no_call(cause))

    z <- ifelse(voting, less, 0.5)
    given <- z * model$if_less + (1 - z) * model$otherwise
    share_by <- function(weights) {
      able <- colSums(weights * voting * (model$if_less + model$otherwise))
      ifelse(able > 0, colSums(weights * voting * given) / able, 0.5)
    }
    if (!is.null(model$intercepts)) {
      scores <- softmax(colSums(given) + model$intercepts)
      call <- which.max(scores)
    } else if (two) {
      scores <- sum(voting * given[, 2]) / sum(voting)
      scores <- c(1 - scores, scores)
      call <- 1 + if (!is.null(model$cut)) scores[2] > model$cut
        else if (scores[2] == 0.5) given[which(voting)[1], 2] else scores[2] > 0.5
    } else {
      if (!any(voting * given > 0)) return(no_call("no_class"))
      scores <- ifelse(seq_along(model$classes) %in% model$panels, share_by(1), 0)
      tied <- model$panels[scores[model$panels] == max(scores[model$panels])]
      call <- tied[which.max(round(share_by(model$deltas), model$decimals)[tied])]
    }

    shifted <- scores
    if (!is.null(cuts$offsets)) {
      shifted <- scores - cuts$offsets
      call <- max(which(round(shifted, model$decimals) == max(round(shifted, model$decimals))))
    }
    lead <- -diff(sort(shifted, decreasing = TRUE)[1:2])
    above <- round(scores[model$positive] - cuts$indeterminate, model$decimals) >= 0
    cause <- if (identical(above, c(TRUE, FALSE))) "indeterminate"
      else if (lead < model$margin - 10^-model$decimals) "margin"

    shares <- if (!is.null(cuts$slope)) softmax(cuts$slope * scores + cuts$intercepts)
      else if (model$gives_probabilities) scores
    named <- if (two) model$positive else if (is.null(cause)) call else which.max(shares)
    list(
      if (is.null(cause)) model$classes[call] else NA,
      if (two) scores[model$positive] else max(scores),
      if (is.null(shares)) NA else shares[named],
      if (is.null(shares)) NA else model$classes[named],
      if (is.null(cause)) "" else model$reasons[[cause]]
    )
  }

  calls <- lapply(seq_len(ncol(x)), function(column) call_one(x[, column], values[, column]))
  column <- function(at, type) type(unlist(lapply(calls, `[[`, at), use.names = FALSE))
  data.frame(
    prediction = column(1, as.character), score = column(2, as.numeric),
    probability = column(3, as.numeric), probability_of = column(4, as.character),
    reason = column(5, as.character),
    row.names = if (!is.null(colnames(x))) make.unique(colnames(x)), stringsAsFactors = FALSE
  )
}
