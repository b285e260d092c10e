/* oclet-math's error must reach the core that this program sees. */
#include <oclet/math.h>

int main(void) {
    return oclet_fft(NULL, &(oclet_fft_desc){0}, NULL) == OCLET_OK || oclet_last_error()->status == OCLET_OK;
}
