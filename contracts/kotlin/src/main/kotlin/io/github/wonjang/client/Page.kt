package io.github.wonjang.client

import kotlinx.serialization.SerialName
import kotlinx.serialization.Serializable

/** Part of a list. Pass [nextCursor] as `cursor` until it is null, since a filtered page can be empty without being the last. */
@Serializable
data class Page<T>(val items: List<T>, @SerialName("next_cursor") val nextCursor: String? = null)
