// Causal attention with an online softmax, for A2. Each block is a cube core and two vector cores.
//
// A task is one tile of queries of one head. For each tile of keys, the cube core multiplies, the vector cores turn
// half of the rows each into weights, and the cube core multiplies those with the values. They meet in `workspace`.
#include "kernel_operator.h"

using namespace AscendC;

constexpr uint32_t SIDE = 128;  // the queries of a tile, the keys of a tile, and the size of a head
constexpr uint32_t TILE = SIDE * SIDE, FRACTALS = SIDE / 16, ROWS = SIDE / 2, HALF_TILE = ROWS * SIDE;
constexpr uint32_t LANES = 64, BLOCK = 8;  // floats in a repeat, and in a block
constexpr float SCALE = 0.08838834764f;    // 1 / sqrt(SIDE)
enum Flag { SCORES_READY, WEIGHTS_READY, PRODUCT_READY };

template <class T> __aicore__ inline GlobalTensor<T> tensor_at(__gm__ T* start)
{
    GlobalTensor<T> tensor;
    tensor.SetGlobalBuffer(start);
    return tensor;
}

struct Workspace {
    float scores[TILE];
    half weights[TILE];
    float product[TILE];
};

class Multiplier {
public:
    __aicore__ explicit Multiplier(TPipe& pipe)
    {
        pipe.InitBuffer(leftL1, 2, TILE * sizeof(half));
        pipe.InitBuffer(rightL1, 2, TILE * sizeof(half));
        pipe.InitBuffer(leftL0, 2, TILE * sizeof(half));
        pipe.InitBuffer(rightL0, 2, TILE * sizeof(half));
        pipe.InitBuffer(sums, 2, TILE * sizeof(float));
    }

    __aicore__ void multiply(__gm__ float* to, __gm__ half* left, __gm__ half* right, bool is_right_transposed)
    {
        stage(leftL1, left);
        stage(rightL1, right);
        load(leftL0, leftL1, FRACTALS, false);
        load(rightL0, rightL1, is_right_transposed ? 1 : FRACTALS, !is_right_transposed);

        LocalTensor<half> a = leftL0.DeQue<half>(), b = rightL0.DeQue<half>();
        LocalTensor<float> sum = sums.AllocTensor<float>();
        Mmad(sum, a, b, MmadParams(SIDE, SIDE, SIDE, 0, false, true));
        sums.EnQue(sum);
        leftL0.FreeTensor(a);
        rightL0.FreeTensor(b);

        sum = sums.DeQue<float>();
        Fixpipe(tensor_at(to), sum, FixpipeParamsV220(SIDE, SIDE, SIDE, SIDE, false));
        sums.FreeTensor(sum);
    }

private:
    template <class Queue> __aicore__ void stage(Queue& queue, __gm__ half* from)
    {
        LocalTensor<half> staged = queue.template AllocTensor<half>();
        DataCopy(staged, tensor_at(from), Nd2NzParams(1, SIDE, SIDE, 0, SIDE, SIDE, 1, 0));
        queue.EnQue(staged);
    }

    // `stride` is from one fractal of a row to the next in L1.
    template <class To, class From> __aicore__ void load(To& to, From& from, uint16_t stride, bool transposes)
    {
        LocalTensor<half> staged = from.template DeQue<half>(), loaded = to.template AllocTensor<half>();
        for (uint32_t row = 0; row < FRACTALS; ++row) {
            LoadData2DParams fractals(0, FRACTALS, stride, 0, 0, transposes, 0);
            LoadData(loaded[row * 16 * SIDE], staged[row * 256 * FRACTALS / stride], fractals);
        }
        to.EnQue(loaded);
        from.FreeTensor(staged);
    }

    TQue<TPosition::A1, 1> leftL1;
    TQue<TPosition::B1, 1> rightL1;
    TQue<TPosition::A2, 1> leftL0;
    TQue<TPosition::B2, 1> rightL0;
    TQue<TPosition::CO1, 1> sums;
};

// Keeps the running maxima, sums and outputs of `ROWS` queries.
class Softmax {
public:
    __aicore__ explicit Softmax(TPipe& pipe)
    {
        pipe.InitBuffer(inputs, 2, HALF_TILE * sizeof(float));
        pipe.InitBuffer(outputs, 1, HALF_TILE * sizeof(half));
        pipe.InitBuffer(outBuffer, HALF_TILE * sizeof(float));
        pipe.InitBuffer(foldBuffer, ROWS * LANES * sizeof(float));
        pipe.InitBuffer(rowBuffer, (5 + BLOCK) * ROWS * sizeof(float));
        out = outBuffer.Get<float>(), folded = foldBuffer.Get<float>(), top = rowBuffer.Get<float>();
        new_top = top[ROWS], decay = top[2 * ROWS], total = top[3 * ROWS], added = top[4 * ROWS], spread = top[5 * ROWS];
    }

    __aicore__ void begin()
    {
        Duplicate(top, -1e30f, ROWS);
        Duplicate(total, 0.0f, ROWS);
        Duplicate(out, 0.0f, HALF_TILE);
    }

    // `mask` is added to the scores, unless it is null.
    __aicore__ void weigh(__gm__ half* to, __gm__ float* from, __gm__ float* mask)
    {
        LocalTensor<float> scores = fetch(from);
        Muls(scores, scores, SCALE, HALF_TILE);
        if (mask) {
            LocalTensor<float> hidden = fetch(mask);
            Add(scores, scores, hidden, HALF_TILE);
            inputs.FreeTensor(hidden);
        }
        Max(folded, scores, scores[LANES], LANES, ROWS, HALVES);
        WholeReduceMax(new_top, folded, LANES, ROWS, 1, 1, BLOCK, ReduceOrder::ORDER_ONLY_VALUE);
        Max(new_top, new_top, top, ROWS);
        Sub(decay, top, new_top, ROWS);
        Exp(decay, decay, ROWS);
        Adds(top, new_top, 0.0f, ROWS);

        Brcb(spread, top, ROWS / BLOCK, {1, BLOCK});
        for (uint32_t at = 0; at < SIDE; at += LANES) Sub(scores[at], scores[at], spread, LANES, ROWS, BY_ROW);
        Exp(scores, scores, HALF_TILE);
        Add(folded, scores, scores[LANES], LANES, ROWS, HALVES);
        WholeReduceSum(added, folded, LANES, ROWS, 1, 1, BLOCK);
        Mul(total, total, decay, ROWS);
        Add(total, total, added, ROWS);
        send(to, scores);
        inputs.FreeTensor(scores);
    }

    __aicore__ void accumulate(__gm__ float* from)
    {
        LocalTensor<float> product = fetch(from);
        Brcb(spread, decay, ROWS / BLOCK, {1, BLOCK});
        for (uint32_t at = 0; at < SIDE; at += LANES) Mul(out[at], out[at], spread, LANES, ROWS, BY_ROW);
        Add(out, out, product, HALF_TILE);
        inputs.FreeTensor(product);
    }

    __aicore__ void finish(__gm__ half* to)
    {
        Brcb(spread, total, ROWS / BLOCK, {1, BLOCK});
        for (uint32_t at = 0; at < SIDE; at += LANES) Div(out[at], out[at], spread, LANES, ROWS, BY_ROW);
        send(to, out);
    }

private:
    // A repeat is half a row: with the other half, or with the block of `spread` that has the row's number.
    const BinaryRepeatParams HALVES{1, 1, 1, BLOCK, 2 * BLOCK, 2 * BLOCK}, BY_ROW{1, 1, 0, 2 * BLOCK, 2 * BLOCK, 1};

    __aicore__ LocalTensor<float> fetch(__gm__ float* from)
    {
        LocalTensor<float> fetched = inputs.AllocTensor<float>();
        DataCopy(fetched, tensor_at(from), HALF_TILE);
        inputs.EnQue(fetched);
        return inputs.DeQue<float>();
    }

    __aicore__ void send(__gm__ half* to, const LocalTensor<float>& from)
    {
        LocalTensor<half> narrow = outputs.AllocTensor<half>();
        Cast(narrow, from, RoundMode::CAST_NONE, HALF_TILE);
        outputs.EnQue(narrow);
        narrow = outputs.DeQue<half>();
        DataCopy(tensor_at(to), narrow, HALF_TILE);
        outputs.FreeTensor(narrow);
    }

    TQue<TPosition::VECIN, 1> inputs;
    TQue<TPosition::VECOUT, 1> outputs;
    TBuf<TPosition::VECCALC> outBuffer, foldBuffer, rowBuffer;
    LocalTensor<float> out, folded, top, new_top, decay, total, added, spread;
};

// The tensors have the shape [heads, tiles * SIDE, SIDE]. `mask` is one tile, with very low numbers above its diagonal.
__global__ __mix__(1, 2) void flash_attention(__gm__ half* q, __gm__ half* k, __gm__ half* v, __gm__ float* mask,
                                              GM_ADDR workspace, __gm__ half* z, uint32_t heads, uint32_t tiles)
{
    TPipe pipe;
    if ASCEND_IS_AIC {
        __gm__ Workspace& shared = ((__gm__ Workspace*)workspace)[GetBlockIdx()];
        Multiplier cube(pipe);
        for (uint32_t task = GetBlockIdx(); task < heads * tiles; task += GetBlockNum()) {
            for (uint32_t keys = task / tiles * tiles; keys <= task; ++keys) {
                cube.multiply(shared.scores, q + task * TILE, k + keys * TILE, true);
                CrossCoreSetFlag<2, PIPE_FIX>(SCORES_READY);
                CrossCoreWaitFlag(WEIGHTS_READY);
                cube.multiply(shared.product, shared.weights, v + keys * TILE, false);
                CrossCoreSetFlag<2, PIPE_FIX>(PRODUCT_READY);
            }
        }
    }
    if ASCEND_IS_AIV {
        uint32_t block = GetBlockIdx() / 2, mine = GetSubBlockIdx() * HALF_TILE;
        __gm__ Workspace& shared = ((__gm__ Workspace*)workspace)[block];
        Softmax softmax(pipe);
        for (uint32_t task = block; task < heads * tiles; task += GetBlockNum()) {
            softmax.begin();
            for (uint32_t keys = task / tiles * tiles; keys <= task; ++keys) {
                CrossCoreWaitFlag(SCORES_READY);
                softmax.weigh(shared.weights + mine, shared.scores + mine, keys == task ? mask + mine : nullptr);
                CrossCoreSetFlag<2, PIPE_MTE3>(WEIGHTS_READY);
                CrossCoreWaitFlag(PRODUCT_READY);
                softmax.accumulate(shared.product + mine);
            }
            softmax.finish(z + task * TILE + mine);
        }
    }
}
