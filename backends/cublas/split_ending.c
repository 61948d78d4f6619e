/* Ends a split product, or has the native routine redo it if its operands turned out unfit. Only
 * the device knows which, and the host must not wait to hear, so the two go in a graph with a
 * conditional node. (A device-side alpha of 0 does not make cuBLAS skip the work.) */
#include "split_kernels.h"
#include "vendor.h"

#include <string.h>

#ifdef SPLIT_KERNELS_FILE

/* A queue of its own records the native call, since the program's stream may be one that cannot. It
 * needs a workspace, or the recorded call would allocate one, which a conditional node may not. */
static blasmux_status prepare_recorder(struct queue *queue) {
    blasmux_status status = BLASMUX_OK;
    if (!queue->recorder)
        status = create_queue(queue->device, (void **)&queue->recorder);
    struct queue *recorder = queue->recorder;
    if (status != BLASMUX_OK || recorder->scratch)
        return status;
    if ((status = set_modes(recorder, CUBLAS_PEDANTIC_MATH, CUBLAS_POINTER_MODE_HOST)) ==
            BLASMUX_OK &&
        (status = reserve_scratch(recorder, SPLIT_WORKSPACE_BYTES)) == BLASMUX_OK)
        status =
            CUBLAS(cublasSetWorkspace, recorder->handle, recorder->scratch, SPLIT_WORKSPACE_BYTES);
    return status;
}

static blasmux_status record_native(struct queue *recorder, const blasmux_call *call,
                                    CUgraph body) {
    blasmux_status status = DRIVER(cuStreamBeginCaptureToGraph, recorder->stream, body, NULL, NULL,
                                   0, CU_STREAM_CAPTURE_MODE_RELAXED);
    if (status != BLASMUX_OK)
        return status;
    status = compute_natively(recorder, call);
    blasmux_status ended = DRIVER(cuStreamEndCapture, recorder->stream, &body);
    return status != BLASMUX_OK ? status : ended;
}

static blasmux_status fill_graph(struct queue *queue, const blasmux_call *call, struct ending *end,
                                 CUgraph graph) {
    CUcontext context = queue->device->context;
    CUgraphConditionalHandle condition = 0;
    blasmux_status status = DRIVER(cuGraphConditionalHandleCreate, &condition, graph, context, 0,
                                   CU_GRAPH_COND_ASSIGN_DEFAULT);
    end->condition = condition;
    const CUDA_KERNEL_NODE_PARAMS kernel = {
        queue->device->end_product,     1, end->sums ? end->columns : 1, 1, BLOCK, 1, 1,
        .kernelParams = (void *[]){end}};
    CUgraphNode ending = NULL, redoing = NULL;
    if (status == BLASMUX_OK)
        status = DRIVER(cuGraphAddKernelNode, &ending, graph, NULL, 0, &kernel);

    CUgraphNodeParams choice;
    memset(&choice, 0, sizeof choice); /* the driver insists on zeros in all of the union */
    choice.type = CU_GRAPH_NODE_TYPE_CONDITIONAL;
    choice.conditional =
        (CUDA_CONDITIONAL_NODE_PARAMS){condition, CU_GRAPH_COND_TYPE_IF, 1, NULL, context};
    if (status == BLASMUX_OK)
        status = DRIVER(cuGraphAddNode_v2, &redoing, graph, &ending, NULL, 1, &choice);
    return status == BLASMUX_OK
               ? record_native(queue->recorder, call, choice.conditional.phGraph_out[0])
               : status;
}

/* Readying a graph waits for the device, but updating one of the same form takes microseconds. The
 * form varies with cuBLAS's choice of kernels. The driver keeps what was launched until it has run.
 */
static blasmux_status make_ready(struct queue *queue, CUgraph graph, CUgraphExec *ready) {
    CUgraphExecUpdateResultInfo outcome;
    for (int i = 0; i < KEPT_ENDINGS && (*ready = queue->endings[i]); i++)
        if (VENDOR(driver_library, cuGraphExecUpdate)(*ready, graph, &outcome) == CUDA_SUCCESS)
            return BLASMUX_OK;
    blasmux_status status = DRIVER(cuGraphInstantiateWithFlags, ready, graph, 0);
    if (status != BLASMUX_OK)
        return status;
    CUgraphExec *oldest = &queue->endings[queue->endings_made++ % KEPT_ENDINGS];
    if (*oldest)
        DRIVER(cuGraphExecDestroy, *oldest);
    *oldest = *ready;
    return BLASMUX_OK;
}

static blasmux_status launch_graph(struct queue *queue, const blasmux_call *call,
                                   struct ending *end) {
    CUgraph graph = NULL;
    CUgraphExec ready = NULL;
    blasmux_status status = prepare_recorder(queue);
    if (status == BLASMUX_OK && (status = DRIVER(cuGraphCreate, &graph, 0)) == BLASMUX_OK &&
        (status = fill_graph(queue, call, end, graph)) == BLASMUX_OK &&
        (status = make_ready(queue, graph, &ready)) == BLASMUX_OK)
        status = DRIVER(cuGraphLaunch, ready, queue->stream);
    if (graph)
        DRIVER(cuGraphDestroy, graph);
    return status;
}

#else

static blasmux_status launch_graph(struct queue *queue, const blasmux_call *call,
                                   struct ending *end) {
    (void)queue, (void)call, (void)end;
    return BLASMUX_UNAVAILABLE;
}

#endif

/* Until the graph runs, the output has lost nothing that the native routine needs. */
blasmux_status end_or_redo(struct queue *queue, const blasmux_call *call, struct ending *end) {
    blasmux_status status = launch_graph(queue, call, end);
    if (status == BLASMUX_OK)
        return status;
    if (status != BLASMUX_NO_MEMORY) /* such as a driver without conditional nodes */
        queue->device->has_split_kernels = false;
    return compute_natively(queue, call);
}
