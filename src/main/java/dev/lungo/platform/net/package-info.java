/** Facts about network addresses. */
@NullMarked
package dev.lungo.platform.net;

import org.jspecify.annotations.NullMarked;
