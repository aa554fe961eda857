/** The loop's view of a language model: it takes a request and returns one complete reply. */
@NullMarked
package dev.lungo.model;

import org.jspecify.annotations.NullMarked;
